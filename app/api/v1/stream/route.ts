import { serverOperations } from "@/lib/protocol/operations/server";
import { identify } from "@/lib/server/access/permit";
import { route } from "@/lib/server/http/route";
import { currentRunId } from "@/lib/server/runs/read";
import { changeStream } from "@/lib/server/stream/change-stream";

export const GET = route(serverOperations.stream, async ({ ctx, request, query: { screen, run } }) => {
  // A run that is merged into another goes on under that one's id.
  const readSubject = async () => ({ screen, runId: run && (await currentRunId(ctx, run)) });
  return changeStream(ctx, await readSubject(), async () =>
    (await identify(ctx, request.headers)) === null ? null : readSubject(),
  );
});
