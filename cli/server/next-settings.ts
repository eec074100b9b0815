/** What Next and next-auth must find in the environment, under `loopwatch serve` and `npm run dev` alike. */
export function setNextEnv(): void {
  Object.assign(process.env, {
    // Longer than proxies keep an idle connection, so that they never reuse one that is being closed.
    KEEP_ALIVE_TIMEOUT: "75000",
    // Next's own handler waits for open streams, which never end.
    NEXT_MANUAL_SIG_HANDLE: "1",
    NEXT_TELEMETRY_DISABLED: "1",
    // With this and no NEXTAUTH_URL, sign-in works under any host name.
    AUTH_TRUST_HOST: "1",
  });
  delete process.env.NEXTAUTH_URL;
}
