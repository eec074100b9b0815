import type { NextConfig } from "next";
import { EVERYWHERE, NOT_CACHED, ON_THE_API } from "./lib/server/http/security-headers";

const listed = (headers: Record<string, string>) => Object.entries(headers).map(([key, value]) => ({ key, value }));

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  serverExternalPackages: ["@electric-sql/pglite"],
  images: { unoptimized: true },
  poweredByHeader: false,
  // Under `next dev`, the agents' polls would fill the terminal.
  logging: { incomingRequests: { ignore: [/^\/api\//] } },
  // With this or `agentUpgrade` on, `next dev` writes an AGENTS.md into the checkout.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Loading every route at the start would keep the first requests waiting for a second.
    preloadEntriesOnStart: false,
  },
  // `npm run typecheck` does this, so that a first start need not.
  typescript: { ignoreBuildErrors: true },
  headers: async () => [
    { source: "/:path*", headers: listed(EVERYWHERE) },
    // A header given here would override a route's own, and an attachment has a stricter policy and may be cached.
    { source: "/api/:path((?!v1/attachments/).*)", headers: listed(ON_THE_API) },
    { source: "/api/:path((?!v1/stream|v1/attachments/).*)", headers: listed(NOT_CACHED) },
  ],
};

export default config;
