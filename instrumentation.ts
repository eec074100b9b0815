export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const [{ boot }, { AGENT_ROUTES }] = await Promise.all([
      import("./lib/server/boot/boot"),
      import("./app/agent-routes"),
    ]);
    await boot(AGENT_ROUTES);
  }
}
