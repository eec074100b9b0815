import { NextRequest } from "next/server";
import NextAuth from "next-auth";
import { z } from "zod";
import { authOptions } from "@/lib/access/sign-in";
import { readBytes, readJson } from "@/lib/http/body";
import { problemFor } from "@/lib/http/route";
import { LIMITS } from "@/lib/protocol/limits";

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
  try {
    return await NextAuth(await bounded(request), context, await authOptions(request.headers));
  } catch (error) {
    return problemFor(error, "/api/auth");
  }
}

export { handler as GET, handler as POST };
