import { removeDemo, resetDemo } from "@/lib/demo/project";
import { route } from "@/lib/http/route";
import { serverOperations } from "@/lib/protocol/operations/server";

export const POST = route(serverOperations.resetDemo, async () => Response.json(await resetDemo(), { status: 201 }));

export const DELETE = route(serverOperations.removeDemo, async () => Response.json({ removed: await removeDemo() }));
