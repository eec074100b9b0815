import { type Context, serverState } from "@/lib/server/context/context";
import { seesEveryProject, seesProject } from "@/lib/server/context/scope";
import { onRevoked } from "@/lib/server/live/revocation";
import { CHANGED, CLOSING, SOME_PROJECT } from "@/lib/server/platform/bus";
import { parseChange } from "@/lib/server/runs/change-topic";
import { createPacer } from "./pacer";
import { followRows } from "./row-feed";
import { type Pace, paceOf, type Subject, statusPace } from "./screen-pace";

const PING_MS = 5000;
/** For what nothing announces: a sign-in that has lapsed, totals, when a token was last used. */
const RECHECK_MS = 60_000;
/** With many open screens the recheck is rarer, so that together they cost no more than ten. */
const RECHECK_MS_EACH = 6000;

const openStreams = serverState("open streams", () => ({ count: 0 }));

function isToldOf({ caller }: Context, projectId: string | undefined): boolean {
  if (projectId === undefined) return true;
  return projectId === SOME_PROJECT ? seesEveryProject(caller) : seesProject(caller, projectId);
}

/** Gives what the stream is for, or null once its caller may no longer have it. */
type Recheck = () => Promise<Subject | null>;

/**
 * Server-sent events that tell a screen when to read its state again. A `ping` with the server's time comes at once and
 * then every 5 seconds, so that a client can tell when a proxy is holding the stream back.
 */
export function changeStream(ctx: Context, subject: Subject, recheck: Recheck): Response {
  const encoder = new TextEncoder();
  const streams = openStreams(ctx);
  let stop = () => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (event: string, data: unknown = ctx.clock.now()) =>
        controller.enqueue(encoder.encode(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`));
      const end = () => {
        stop();
        controller.close();
      };
      let open = true;
      let next: Pace["event"] = "activity";
      let toldAt = performance.now();
      let checkedAt = toldAt;
      const pacer = createPacer(() => {
        send(next);
        next = "activity";
        toldAt = performance.now();
      });
      function tell(pace: Pace | null) {
        if (pace?.event === "change") next = "change";
        if (pace) pacer.ask(pace.gapMs, pace.delayMs);
      }
      function changed(given?: string) {
        const change = parseChange(given);
        if (isToldOf(ctx, change.projectId)) tell(paceOf(subject, change.kind ? change : null, streams.count));
        if (change.kind && change.mergedInto && change.runId === subject.runId)
          subject = { ...subject, runId: change.mergedInto };
      }

      const pings = setInterval(async () => {
        // Nothing tells this process of other servers' changes, so there may be one.
        const isDeaf = ctx.database.hears?.() === false;
        const dueSince = performance.now() - Math.max(RECHECK_MS, streams.count * RECHECK_MS_EACH);
        const isOld = subject.screen !== undefined && toldAt <= dueSince;
        // Also finds that the database is away, when a screen that was read again would be replaced by an error.
        if (isDeaf || isOld || checkedAt <= dueSince) {
          const current = await recheck().catch(() => null);
          if (!open) return;
          if (!current) return end();
          [subject, checkedAt] = [current, performance.now()];
        }
        send("ping");
        if (isDeaf) changed();
        else if (isOld) tell({ event: "activity", gapMs: 0 });
      }, PING_MS);

      const listeners = [ctx.bus.on(CHANGED, changed), ctx.bus.on(CLOSING, end), onRevoked(ctx, end)];
      if (subject.screen === "now") {
        const onStale = () => tell(statusPace(streams.count));
        listeners.push(followRows(ctx, { onRows: (at, rows) => send("rows", { at, rows }), onStale }));
      }
      streams.count++;
      stop = () => {
        if (open) streams.count--;
        open = false;
        clearInterval(pings);
        pacer.cancel();
        for (const leave of listeners) leave();
      };
      controller.enqueue(encoder.encode("retry: 2000\n\n"));
      send("ping");
    },
    cancel: () => stop(),
  });
  return new Response(body, {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
