import type { Decision } from "./requests";

/** Who decided, when these rules did. */
export function byRules(rules: { name: string }[]): Decision["by"] & { kind: "rule" } {
  const names = [...new Set(rules.map(({ name }) => name))];
  return { kind: "rule", name: names.join(" + "), ...(names.length > 1 && { names }) };
}

/** A person's name, or `the rule “A”`, or `the rules “A” and “B”`. */
export function deciderOf({ kind, name, names }: Decision["by"], the: "the" | "The" = "the"): string {
  if (kind !== "rule") return name;
  return names ? `${the} rules “${names.slice(0, -1).join("”, “")}” and “${names.at(-1)}”` : `${the} rule “${name}”`;
}
