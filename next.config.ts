import type { NextConfig } from "next";

const everywhere = [
  { key: "x-frame-options", value: "DENY" },
  { key: "x-content-type-options", value: "nosniff" },
  { key: "referrer-policy", value: "same-origin" },
];
const onTheApi = [{ key: "content-security-policy", value: "default-src 'none'; frame-ancestors 'none'" }];

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  serverExternalPackages: ["@electric-sql/pglite"],
  images: { unoptimized: true },
  poweredByHeader: false,
  // Loading every route at the start would keep the first requests waiting for a second.
  experimental: { preloadEntriesOnStart: false },
  // `npm run typecheck` does this, so that a first start need not.
  typescript: { ignoreBuildErrors: true },
  headers: async () => [
    { source: "/:path*", headers: everywhere },
    { source: "/api/:path*", headers: onTheApi },
    { source: "/api/:path((?!v1/stream).*)", headers: [{ key: "cache-control", value: "no-store" }] },
  ],
};

export default config;
