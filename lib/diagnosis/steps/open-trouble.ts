import type { Scene, Trouble } from "./trouble";

/** Another trouble takes over only once the open one has been absent for longer than the longest cycle. */
const TAKEOVER_STEPS = 10;

/** The one trouble that the steps are held to show. An agent in a loop trips several rules, but needs one finding. */
export interface OpenTrouble extends Trouble {
  /** Steps since it last showed, and how many of those were new and went well. */
  absentFor: number;
  freshSteps: number;
}

const isStuck = (trouble: Trouble) => trouble.signal.level === "stuck";
const opened = (trouble: Trouble): OpenTrouble => ({ ...trouble, absentFor: 0, freshSteps: 0 });

function afterStep(open: OpenTrouble, { step, trace, outcome, rut, leftBehind }: Scene): OpenTrouble | null {
  const showed = open.marks.some((mark) => mark === trace.pair || mark === trace.error || mark === outcome?.key);
  if (showed && !trace.excused) return opened(open);
  const isCure = open.cures.some((cure) => cure === trace.call || cure === trace.program || cure === step.kind);
  if (isCure && !step.failed && !showed) return null;
  if (open.rut !== undefined && open.rut !== rut?.since.id) return null;
  if (leftBehind.some((key) => open.marks.includes(key))) return null;
  const isFresh = (trace.times === 1 || trace.excused) && !step.failure && !step.foundNothing && !step.aside;
  const next = { ...open, absentFor: open.absentFor + 1, freshSteps: open.freshSteps + (isFresh ? 1 : 0) };
  return next.freshSteps >= open.fadesAfter || next.absentFor >= open.fadesAfter + TAKEOVER_STEPS ? null : next;
}

/** The open trouble after a step, given what the detectors saw in it. */
export function advance(before: OpenTrouble | null, scene: Scene, seen: Trouble[]): OpenTrouble | null {
  const open = before && afterStep(before, scene);
  const worst = seen.find(isStuck) ?? seen[0];
  if (!open) return worst ? opened(worst) : null;

  const { reason, cause, since } = open.signal;
  const same = seen.find(({ signal }) => signal.reason === reason && signal.cause === cause);
  if (same && (isStuck(same) || !(isStuck(open) || seen.some(isStuck)))) {
    return opened({ ...same, signal: { ...same.signal, since } });
  }
  if (!worst) return open;
  const outranks = isStuck(worst) && !isStuck(open);
  const takesOver = open.absentFor > TAKEOVER_STEPS && (isStuck(worst) || !isStuck(open));
  // While any rule still sees trouble, the agent has not recovered.
  return outranks || takesOver ? opened(worst) : { ...open, freshSteps: isStuck(worst) ? 0 : open.freshSteps };
}
