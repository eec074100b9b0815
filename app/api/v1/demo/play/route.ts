import { playDemoHere } from "@/lib/demo/play-here";
import { route } from "@/lib/http/route";
import { serverOperations } from "@/lib/protocol/operations/server";

export const POST = route(serverOperations.playDemo, async () => Response.json(await playDemoHere(), { status: 202 }));
