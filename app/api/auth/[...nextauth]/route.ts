import { NextRequest } from "next/server";
import NextAuth from "next-auth";
import { authOptions } from "@/lib/access/sign-in";
import { readBytes } from "@/lib/http/body";
import { problemFor } from "@/lib/http/route";
import { LIMITS } from "@/lib/protocol/limits";

/** next-auth would read a body of any size, from anyone. */
async function bounded(request: NextRequest): Promise<NextRequest> {
  if (request.method !== "POST") return request;
  const body = (await readBytes(request, LIMITS.requestBytes)).toString();
  return new NextRequest(request.url, { method: "POST", headers: request.headers, body });
}

async function handler(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }): Promise<Response> {
  try {
    return await NextAuth(await bounded(request), context, await authOptions(request.headers));
  } catch (error) {
    return problemFor(error, "/api/auth");
  }
}

export { handler as GET, handler as POST };
