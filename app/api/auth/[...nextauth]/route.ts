import { NextRequest } from "next/server";
import NextAuth, { type NextAuthOptions } from "next-auth";
import { z } from "zod";
import { LIMITS } from "@/lib/protocol/limits";
import { finishSignOn, startSignOn } from "@/lib/server/access/oidc/flow";
import { PROVIDER_ID } from "@/lib/server/access/oidc/provider";
import { authOptions } from "@/lib/server/access/sign-in";
import { anonymousContext } from "@/lib/server/http/anonymous-context";
import { problemFor } from "@/lib/server/http/route";
import { readBytes, readJson } from "@/lib/server/platform/body";

const jsonFields = z.record(z.string(), z.unknown());

/** next-auth would read a body of any size, from anyone, and fail on one that is not a JSON object. */
async function bounded(request: NextRequest): Promise<NextRequest> {
  if (request.method !== "POST") return request;
  const { headers } = request;
  const body = headers.get("content-type")?.includes("application/json")
    ? JSON.stringify(await readJson(request, jsonFields))
    : (await readBytes(request, LIMITS.requestBytes)).toString();
  return new NextRequest(request.url, { method: "POST", headers, body });
}

async function handler(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }): Promise<Response> {
  const ctx = anonymousContext(request.headers);
  try {
    const read = await bounded(request);
    const run = (options: NextAuthOptions): Promise<Response> => NextAuth(read, context, options);
    const { oidc } = ctx.config;
    const step = `${request.method} ${(await context.params).nextauth.join("/")}`;
    if (oidc && step === `POST signin/${PROVIDER_ID}`) return await startSignOn(ctx, oidc, run);
    if (oidc && step === `GET callback/${PROVIDER_ID}`) return await finishSignOn(ctx, oidc, request, run);
    return await run(await authOptions(ctx, request.headers));
  } catch (error) {
    return problemFor(ctx, error, "/api/auth");
  }
}

export { handler as GET, handler as POST };
