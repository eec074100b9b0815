import { parseActor } from "../protocol/audit";
import { action as actionSchema, decision as decisionSchema } from "../protocol/requests";
import { clip, plural } from "../text/format";
import { asObject, isObject, type JsonObject } from "../values/json";
import { editedLines } from "./approved-edit";

/** What stands at a dotted path of a detail. A detail's shape depends on its action and release, so any field may be absent. */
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
const theRun = (detail: JsonObject) => `the run ${quoted(detail, "runTitle", "title", "run")}`.trim();
const inTheRun = (detail: JsonObject) => (detail.runTitle ? ` in ${theRun(detail)}` : "");
const named = (noun: string, name: string) => (name ? `the ${noun} ${name}` : withArticle(noun));
const theRequest = (detail: JsonObject) =>
  named("request", quoted(detail, "shown.request.title", "request.title", "title")) + inTheRun(detail);

function decided(detail: JsonObject): string {
  const outcome = textAt(detail, "decision.outcome") || "decided";
  const [edit] = editedLines({
    action: actionSchema.safeParse(valueAt(detail, "shown.request.action")).data,
    decision: decisionSchema.safeParse(detail.decision).data ?? null,
  });
  const asEdited = edit === undefined ? "" : `, as edited to \`${clip(edit.trim(), 160).replaceAll("`", "'")}\``;
  return `${outcome} ${quoted(detail, "shown.request.title") || "a request"}${inTheRun(detail)}${asEdited}`;
}

function theToken(detail: JsonObject): string {
  if (detail.project) return `the agent token ${quoted(detail, "name")} for ${detail.project}`;
  return `the personal token ${quoted(detail, "name")}${detail.person ? ` of ${detail.person}` : ""}`;
}

const SETTINGS: Record<string, string> = {
  limits: "the limits",
  budgetUsdPerDay: "the daily budget",
  retentionDays: "the retention period",
  levels: "the levels of proof",
  restricted: "the visibility",
  rulesByOwnersOnly: "who may make the rules",
  warnOnly: "which alarms are only warnings",
  minimumLevel: "the minimum level of proof",
};

function changedSettings({ before, after }: JsonObject): string {
  const differs = (key: string) => JSON.stringify(valueAt(before, key)) !== JSON.stringify(valueAt(after, key));
  const [only = "", ...more] = Object.keys(asObject(after)).filter(differs);
  return (more.length === 0 && SETTINGS[only]) || "the settings";
}

const ofTree = (detail: JsonObject) => (detail.tree ? `, at snapshot \`${textAt(detail, "tree").slice(0, 12)}\`` : "");

const DIRECTED: Record<string, string> = { pause: "to pause", resume: "to resume", stop: "to stop" };

/** What the actor did, by action. */
const PHRASES: Record<string, (detail: JsonObject) => string> = {
  "request.decided": decided,
  "request.expired": (d) => `closed ${theRequest(d)}, which had expired unanswered`,
  "request.withdrawn": (d) => `recorded that ${theRequest(d)} was withdrawn`,
  "limits.changed": (d) => `changed the limits of ${theRun(d)}`,
  "budget.reached": (d) => `paused the runs of ${d.project}, at its daily budget of $${d.usd}`,
  "budget.raised": (d) => `raised the budget of ${d.project} to $${d.usd} for ${d.day}, as approved`,
  "price.set": (d) => `set the price of ${d.model}`,
  "price.removed": (d) => `removed the price that was set for ${d.model}`,
  "run.muted": (d) => `muted ${theRun(d)}`,
  "run.unmuted": (d) => `unmuted ${theRun(d)}`,
  "rule.created": (d) => `created ${named("rule", quoted(d, "name"))}${inTheRun(d)}`,
  "lapse.dismissed": (d) => `dismissed ${named("lapse", quoted(d, "summary"))}`,
  "backup.restored": () => "restored a backup",
  "host.assigned": (d) => `gave ${named("machine", quoted(d, "name"))} to ${d.after ?? "nobody"}`,
  "host.removed": (d) => `removed ${named("machine", quoted(d, "name", "host"))}`,
  "directive.sent": (d) => `told ${theRun(d)} ${DIRECTED[textAt(d, "kind")] ?? quoted(d, "text")}`,
  "finding.dismissed": (d) => `dismissed the finding ${quoted(d, "summary")}${inTheRun(d)}`,
  "finding.restored": (d) => `undid the dismissal of the finding ${quoted(d, "summary")}${inTheRun(d)}`,
  "run.marked_stuck": (d) => `marked ${theRun(d)} as stuck`,
  "run.unmarked_stuck": (d) => `took back the mark that ${theRun(d)} was stuck`,
  "verdict.marked_wrong": (d) =>
    `marked the ${d.passed ? "pass" : "failure"} in round ${d.round} of ${theRun(d)} as wrong`,
  "review.accepted": (d) => `accepted the work of ${theRun(d)}${ofTree(d)}`,
  "review.sent_back": (d) => `sent back the work of ${theRun(d)}${ofTree(d)}`,
  "run.renamed": (d) => `renamed the run ${quoted(d, "before")} to ${quoted(d, "after")}`,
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
  "member.added": (d) => `added ${d.name} to ${d.project} as ${withArticle(textAt(d, "after"))}`,
  "member.role_changed": (d) => `changed the role of ${d.name} in ${d.project} from ${d.before} to ${d.after}`,
  "member.removed": (d) => `removed ${d.name} from the members of ${d.project}`,
  "project.deleted": (d) => `deleted the project ${d.project}`,
  "token.created": (d) => `made ${theToken(d)}${d.owner ? `, belonging to ${d.owner}` : ""}`,
  "token.assigned": (d) => `gave ${theToken(d)} to ${d.after ?? "nobody"}`,
  "token.revoked": (d) => `revoked ${theToken(d)}`,
  "address.changed": (d) => (d.after ? `set the public address to ${d.after}` : "forgot the public address"),
  "pairing.offered": (d) => `made a pairing code for ${d.email}, at a command on the server's machine`,
  "device.paired": (d) => `paired a device, ${d.name}`,
  "device.signed_out": (d) => `signed out a device of ${d.person}, ${d.name}`,
  "invitation.created": (d) => `invited ${d.email} as ${withArticle(textAt(d, "role"))}`,
  "invitation.revoked": (d) => `revoked the invitation for ${d.email}`,
  "person.created": (d) => `set up ${d.email} as the first owner`,
  "person.joined": (d) => `joined as ${withArticle(textAt(d, "role"))}, invited by ${d.invitedBy}`,
  "person.recovered": (d) => `${d.signedIn ? "signed in" : "set a new password for"} ${d.email}, from a recovery link`,
  "person.signed_in": (d) => `signed in by single sign-on, with ${d.device}`,
  "person.sign_in_refused": (d) => `refused a single sign-on as ${d.email}, from an account other than the linked one`,
  "person.identity_linked": (d) => `linked their account at ${d.issuer}`,
  "person.identity_unlinked": (d) => `unlinked the single sign-on account of ${d.name}`,
  "person.renamed": (d) => `changed their name to ${d.after}`,
  "person.slack_changed": (d) => (d.slackMemberId ? "set their Slack member ID" : "removed their Slack member ID"),
  "person.password_changed": () => "changed their password",
  "person.role_changed": (d) => `changed the role of ${d.name} from ${d.before} to ${d.after}`,
  "person.removed": (d) => `removed ${d.name}, ${withArticle(textAt(d, "role"))}`,
};

/** For entries whose detail is gone, where the action's own words make no sentence. */
const WITHOUT_DETAIL: Record<string, string> = {
  "run.finished": "recorded the end of a run",
  "request.expired": "closed a request that had expired unanswered",
  "request.withdrawn": "recorded that a request was withdrawn",
  "limits.changed": "changed the limits of a run",
  "review.accepted": "accepted the work of a run",
  "review.sent_back": "sent back the work of a run",
  "verdict.marked_wrong": "marked a verdict as wrong",
  "run.marked_stuck": "marked a run as stuck",
  "run.unmarked_stuck": "took back the mark that a run was stuck",
};

/** `rule.revoked` reads "revoked a rule", so that an action needs no line above to be understood. */
function fallbackPhrase(action: string, detail: JsonObject): string {
  const [, noun, verb] = /^([a-z ]+)\.([a-z]+ed|sent|set|made)$/.exec(action.replaceAll("_", " ")) ?? [];
  if (!noun || !verb) return `did something that is recorded as “${action.replace(/[._]/g, " ")}”${inTheRun(detail)}`;
  if (noun === "run" && detail.runTitle) return `${verb} ${theRun(detail)}`;
  const name = quoted(detail, "name", "title", "task");
  return `${verb} ${!name && /[^s]s$/.test(noun) ? `the ${noun}` : named(noun, name)}${inTheRun(detail)}`;
}

/** An entry in words. `known` has the present names of its actor and its run, which the detail may lack. */
export function auditSentence(
  { action, actor, detail }: { action: string; actor: string; detail: JsonObject | null },
  known: { actorName?: string; runTitle?: string } = {},
): string {
  const name = textAt(detail, "by.name") || known.actorName;
  const rule = name ? `The rule “${name}”` : "A rule";
  const who = { server: "Loopwatch", rule, person: name ?? "A former member" }[parseActor(actor).kind];
  const facts = { runTitle: known.runTitle, ...detail };
  const phrase = detail ? PHRASES[action]?.(facts) : WITHOUT_DETAIL[action];
  return `${who} ${phrase ?? fallbackPhrase(action, facts)}.`;
}
