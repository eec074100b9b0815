/** What tells a harness's options from its prompt. An option that is not named here takes one word. */
export interface Syntax {
  subcommands?: string[];
  /** Options that take no value. */
  switches?: RegExp;
  /** Options that take all words up to the next option. */
  lists?: RegExp;
  /** Options whose value is the prompt. */
  prompts?: RegExp;
}

const INTERPRETER = /(?:^|\/)(?:node|bun)$/;

/** The arguments that can be trusted. Where they were split at spaces, those are the ones before the prompt's first word. */
export function trustedArguments(
  { args, splitAtSpaces }: { args: string[]; splitAtSpaces?: boolean },
  { subcommands, switches, lists, prompts }: Syntax,
): string[] {
  if (!splitAtSpaces) return args;
  const script = INTERPRETER.test(args[0] ?? "") ? args.findIndex((arg, at) => at > 0 && !arg.startsWith("-")) : 0;
  let valuesLeft = 0;
  for (const [at, arg] of args.entries()) {
    if (at <= script) continue;
    if (arg === "--") return args.slice(0, at);
    if (arg.startsWith("-")) {
      const [name = "", value] = arg.split("=");
      if (prompts?.test(name)) return args.slice(0, at + 1);
      if (lists?.test(name)) valuesLeft = Number.POSITIVE_INFINITY;
      else valuesLeft = value !== undefined || switches?.test(name) ? 0 : 1;
    } else if (valuesLeft > 0) valuesLeft -= 1;
    else return args.slice(0, subcommands?.includes(arg) ? at + 1 : at);
  }
  return args;
}
