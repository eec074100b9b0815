/** How a harness continues a conversation whose process has ended. */
export interface Resume {
  /** The options that choose its model and permissions, which a resumed process should have too. */
  kept: { switches?: string[]; withValue?: string[]; withValues?: string[] };
  /** `options` are kept ones, or those that the person gave. */
  command(conversation: { session: string; prompt: string; headless: boolean; options: string[] }): string[];
}

/** The options among a process's arguments that `kept` names, with their values. */
export function keptOptions(args: string[], { switches, withValue, withValues }: Resume["kept"]): string[] {
  const options: string[] = [];
  let valuesLeft = 0;
  for (const arg of args) {
    if (arg === "--") break;
    if (arg.startsWith("-")) {
      const [name = "", value] = arg.split("=", 2);
      const takes = withValues?.includes(name) ? Number.POSITIVE_INFINITY : withValue?.includes(name) ? 1 : 0;
      if (takes > 0 || switches?.includes(name)) options.push(arg);
      valuesLeft = value === undefined ? takes : 0;
    } else if (valuesLeft > 0 && arg !== "") {
      options.push(arg);
      valuesLeft -= 1;
    }
  }
  return options;
}
