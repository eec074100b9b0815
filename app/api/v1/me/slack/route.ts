import { notifyOperations } from "@/lib/protocol/operations/notify";
import { getSlackMemberId, setSlackMemberId } from "@/lib/server/access/slack-member-id";
import { route } from "@/lib/server/http/route";

export const GET = route(notifyOperations.getSlackMember, async ({ ctx }) =>
  Response.json({ memberId: await getSlackMemberId(ctx) }),
);

export const PUT = route(notifyOperations.setSlackMember, async ({ ctx, body }) => {
  await setSlackMemberId(ctx, body.memberId);
  return Response.json(body);
});
