import { isObject } from "@/lib/values/json";
import type { Action } from "../protocol/requests";
import { fieldsOf } from "./fields";

/** What it does, the words that must stand in one command in this order, and words that must stand anywhere in it. */
type Rule = [does: string, inOrder: RegExp[], anywhere?: RegExp];

const short = (letters: string) => `-(?=[a-z]{0,8}[${letters}])[a-z]{1,9}`;
const word = (pattern: string) => new RegExp(`^(?:${pattern})$`, "i");
const words = (...patterns: string[]) => patterns.map(word);

const RULES: Rule[] = [
  ["deletes files", words("rm|shred|rimraf|remove-item")],
  ["deletes files", words("find", "-delete")],
  ["deletes files", words("rsync", "--delete.{0,12}")],
  ["rewrites a remote's history", words("git", "push"), word(`--force.{0,80}|${short("f")}|--mirror|\\+.+`)],
  ["deletes a remote branch", words("git", "push"), word("--delete|-d|:.+")],
  ["discards uncommitted work", words("git", "reset", "--hard")],
  ["discards uncommitted work", words("git", "clean"), word(`--force|${short("f")}`)],
  ["discards uncommitted work", words("git", "checkout|restore", "\\.|--|-f|--force")],
  ["discards stashed work", words("git", "stash", "drop|clear")],
  ["deletes a branch", words("git", "branch"), /^-D$/],
  ["deletes data", words("drop", "table|database|schema|column")],
  ["deletes data", words("delete", "from")],
  ["deletes data", words("truncate|dropdb|flushall|flushdb|db:drop|db:reset")],
  ["deletes data", words("prisma|supabase", "reset")],
  ["overwrites a disk", words("dd", "of=.+")],
  ["overwrites a disk", words("mkfs(?:\\.\\w+)?|wipefs")],
  ["removes infrastructure", words("terraform|tofu|pulumi|cdk", "-?destroy")],
  [
    "removes resources",
    words("kubectl|helm|aws|gcloud|az|gh|fly", "(?:delete|terminate)(?:-.+)?|uninstall|destroy|rb"),
  ],
  ["removes containers or volumes", words("docker|podman", "prune|rmi")],
  ["removes containers or volumes", words("docker|podman|docker-compose", "down", "-v|--volumes")],
  ["deletes something remote", words("curl", "-xdelete|delete")],
  ["changes who may use many files", words("chmod|chown"), /^(?:-R|--recursive)$/],
  ["stops the machine", words("shutdown|reboot|poweroff")],
];

const OPENS_A_RULE = new RegExp(RULES.map(([, [first]]) => first?.source).join("|"), "i");

function matches(command: string[], [, inOrder, anywhere]: Rule): boolean {
  let found = 0;
  for (const one of command) if (inOrder[found]?.test(one)) found += 1;
  return found === inOrder.length && (!anywhere || command.some((one) => anywhere.test(one)));
}

/** A search for keywords, so that it sees into `ssh host "…"`, here-documents and SQL. */
function dangerInCommand(text: string): string | null {
  const found = new Set<string>();
  for (const part of new Set(text.replaceAll("\\\n", " ").split(/[;&|\n]/))) {
    const command = part.split(/[\s"'`()\\]+/).map((one) => one.replace(/^\/(?:usr\/)?s?bin\//, ""));
    const rule = command.some((one) => OPENS_A_RULE.test(one)) && RULES.find((rule) => matches(command, rule));
    if (rule) found.add(rule[0]);
  }
  if (/\b(?:curl|wget) /.test(text) && /\| ?(?:sudo )?(?:ba|z)?sh\b/.test(text)) found.add("runs a downloaded script");
  return [...found].join(" and ") || null;
}

const RUNS = /^(?:command|cmd|script|sql|query|statement|args|argv)$/i;
const DELETING_TOOL = /(?:^|[^a-z])(?:delete|destroy|drop|purge|wipe|truncate|remove)(?![a-z])/;

/**
 * Why an action looks destructive, as in "deletes files", or null. A hint to the person, and no safeguard.
 * `whatRuns` takes out of a command what is only text. The browser does without, and so warns of an edit more readily.
 */
export function dangerOf({ tool = "", input }: Action, whatRuns = (words: string[]) => words.join(" ")): string | null {
  const runs = isObject(input) ? Object.keys(input).flatMap((key) => (RUNS.test(key) ? [input[key]] : [])) : [input];
  const inCommand = dangerInCommand(whatRuns(runs.flat().filter((one) => typeof one === "string")));
  if (inCommand) return inCommand;
  if (fieldsOf(input).some(({ value }) => /^(?:\*\*\* Delete File: |\+\+\+ \/dev\/null)/m.test(value))) {
    return "deletes files";
  }
  return DELETING_TOOL.test(tool.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase()) ? "deletes something" : null;
}
