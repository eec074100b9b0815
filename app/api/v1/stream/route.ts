import { identify } from "@/lib/access/permit";
import { route } from "@/lib/http/route";
import { changeStream } from "@/lib/live/stream";
import { serverOperations } from "@/lib/protocol/operations/server";

export const GET = route(serverOperations.stream, async ({ request }) =>
  changeStream(async () => (await identify(request.headers)) !== null),
);
