import { serverOperations } from "@/lib/protocol/operations/server";
import { playDemoHere } from "@/lib/server/demo/play";
import { route } from "@/lib/server/http/route";

export const POST = route(serverOperations.playDemo, async ({ ctx }) =>
  Response.json(await playDemoHere(ctx), { status: 202 }),
);
