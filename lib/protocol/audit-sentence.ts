import { isObject, type JsonObject } from "./json";
import { clip, plural } from "./text";

/** What stands at a dotted path of a detail. Details of many versions and areas pass here, so any may be absent. */
export function valueAt(detail: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), detail);
}

export function textAt(detail: unknown, path: string): string {
  const value = valueAt(detail, path);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

const quoted = (detail: JsonObject, ...paths: string[]) => {
  const text = paths.map((path) => textAt(detail, path)).find(Boolean);
  return text ? `“${clip(text, 160)}”` : "";
};
const withArticle = (noun: string) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
const runsIn = ({ runs }: JsonObject) => plural(Array.isArray(runs) ? runs.length : 0, "run");
const theRun = (detail: JsonObject) => `the run ${quoted(detail, "title", "run")}`.trim();

function theToken(detail: JsonObject): string {
  if (detail.project) return `the agent token ${quoted(detail, "name")} for ${detail.project}`;
  return `the personal token ${quoted(detail, "name")}${detail.person ? ` of ${detail.person}` : ""}`;
}

const SETTINGS: Record<string, string> = { limits: "the limits", retentionDays: "the retention period" };

function changedSettings({ before, after }: JsonObject): string {
  const differs = (key: string) => JSON.stringify(valueAt(before, key)) !== JSON.stringify(valueAt(after, key));
  const [only = "", ...more] = Object.keys(isObject(after) ? after : {}).filter(differs);
  return (more.length === 0 && SETTINGS[only]) || "the settings";
}

const DIRECTED: Record<string, string> = { pause: "to pause", resume: "to resume", stop: "to stop" };

/** What the actor did, by action. */
const DEEDS: Record<string, (detail: JsonObject) => string> = {
  "request.decided": (d) =>
    `${textAt(d, "decision.outcome") || "decided"} ${quoted(d, "shown.request.title") || "a request"}`,
  "directive.sent": (d) => `told ${theRun(d)} ${DIRECTED[textAt(d, "kind")] ?? quoted(d, "text")}`,
  "finding.dismissed": (d) => `dismissed the finding ${quoted(d, "summary")}`,
  "verdict.marked_wrong": (d) =>
    `marked the ${d.passed ? "pass" : "failure"} in round ${d.round} of ${theRun(d)} as wrong`,
  "run.closed": (d) => `closed ${theRun(d)}`,
  "run.finished": (d) => `recorded the end of ${theRun(d)}, with a digest of its events`,
  "run.deleted": (d) => `deleted ${runsIn(d)} from ${d.project}`,
  "project.created": (d) => `made the project ${d.project}`,
  "project.changed": (d) => `changed ${changedSettings(d)} of ${d.project}`,
  "host.changed": (d) =>
    `switched Away ${d.away ? "on" : "off"}${Array.isArray(d.hosts) ? ` for ${clip(d.hosts.join(", "), 160)}` : ""}`,
  "project.pruned": (d) =>
    d.retentionDays
      ? `deleted ${runsIn(d)} from ${d.project}, after ${plural(Number(d.retentionDays), "day")} without activity`
      : `deleted ${runsIn(d)} in the course of deleting ${d.project}`,
  "project.deleted": (d) => `deleted the project ${d.project}`,
  "token.created": (d) => `made ${theToken(d)}`,
  "token.revoked": (d) => `revoked ${theToken(d)}`,
  "device.paired": (d) => `paired a device, ${d.name}`,
  "device.signed_out": (d) => `signed out a device of ${d.person}, ${d.name}`,
  "invitation.created": (d) => `invited ${d.email} as ${withArticle(textAt(d, "role"))}`,
  "invitation.revoked": (d) => `revoked the invitation for ${d.email}`,
  "person.created": (d) => `set up ${d.email} as the first owner`,
  "person.joined": (d) => `joined as ${withArticle(textAt(d, "role"))}, invited by ${d.invitedBy}`,
  "person.recovered": (d) => `set a new password for ${d.email}, from a recovery link`,
  "person.renamed": (d) => `changed their name to ${d.after}`,
  "person.password_changed": () => "changed their password",
  "person.role_changed": (d) => `changed the role of ${d.name} from ${d.before} to ${d.after}`,
  "person.removed": (d) => `removed ${d.name}, ${withArticle(textAt(d, "role"))}`,
};

/** `rule.revoked` reads "revoked a rule", so that an action needs no line above to be understood. */
function plainDeed(action: string, detail: JsonObject): string {
  if (action === "run.finished") return "recorded the end of a run";
  const [noun = "", verb = "changed"] = action.replaceAll("_", " ").split(".");
  const called = quoted(detail, "name", "title", "task");
  return `${verb} ${called ? `the ${noun} ${called}` : withArticle(noun)}`;
}

/** An entry in words. `knownName` is the actor's present name, for when the detail that held it is gone. */
export function auditSentence(
  { action, actor, detail }: { action: string; actor: string; detail: JsonObject | null },
  knownName?: string,
): string {
  const name = textAt(detail, "by.name") || knownName;
  const rule = name ? `The rule “${name}”` : "A rule";
  const who = actor === "server" ? "Loopwatch" : actor.startsWith("rule:") ? rule : (name ?? "A former member");
  return `${who} ${(detail && DEEDS[action]?.(detail)) ?? plainDeed(action, detail ?? {})}.`;
}
