import { serverOperations } from "@/lib/protocol/operations/server";
import { removeDemo, resetDemo } from "@/lib/server/demo/project";
import { route } from "@/lib/server/http/route";

export const POST = route(serverOperations.resetDemo, async ({ ctx }) => {
  const { project, token } = await resetDemo(ctx);
  return Response.json({ project, token }, { status: 201 });
});

export const DELETE = route(serverOperations.removeDemo, async ({ ctx }) =>
  Response.json({ removed: await removeDemo(ctx) }),
);
