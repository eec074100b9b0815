import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { projects, tokens } from "@/db/schema/access";
import { LOCKS } from "@/db/sql";
import { email, password } from "@/lib/protocol/access";
import { createOwner, createSetupLink, hasPeople } from "@/lib/server/access/links";
import { hashPassword } from "@/lib/server/access/passwords";
import { storeToken } from "@/lib/server/access/tokens";
import type { Server } from "@/lib/server/context/caller";
import type { ServerContext, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import type { Env } from "@/lib/server/platform/config";
import { insertProject } from "@/lib/server/projects/create";
import { offerChecklist } from "@/lib/server/settings/checklist";
import { markInstalled } from "@/lib/server/settings/installed";
import { sha256 } from "@/lib/text/hash";
import { explainIssues, PLAIN_ISSUES } from "@/lib/values/validation-error";

const token = z
  .string()
  .trim()
  .min(24, "needs 24 characters or more")
  .regex(/^[\x20-\x7e]*$/, "may hold only ASCII, since it is sent in a header");

const initVariables = z
  .object({
    LOOPWATCH_INIT_EMAIL: email.optional(),
    LOOPWATCH_INIT_PASSWORD: password.optional(),
    LOOPWATCH_INIT_AGENT_TOKEN: token.optional(),
    LOOPWATCH_INIT_PERSONAL_TOKEN: token.optional(),
  })
  .transform((env) => ({
    email: env.LOOPWATCH_INIT_EMAIL,
    password: env.LOOPWATCH_INIT_PASSWORD,
    agentToken: env.LOOPWATCH_INIT_AGENT_TOKEN,
    personalToken: env.LOOPWATCH_INIT_PERSONAL_TOKEN,
  }));

function readInit(env: Env, hasSignOn: boolean) {
  const set = Object.entries(env).filter(([, value]) => value);
  const parsed = initVariables.safeParse(Object.fromEntries(set), PLAIN_ISSUES);
  if (!parsed.success) throw new Error(explainIssues(parsed.error));
  const init = parsed.data;
  if ((init.email || init.password || init.personalToken) && !(init.email && (init.password || hasSignOn))) {
    throw new Error("To set up the owner unattended, set both LOOPWATCH_INIT_EMAIL and LOOPWATCH_INIT_PASSWORD.");
  }
  if (init.agentToken && init.agentToken === init.personalToken) {
    throw new Error("The agent token and the personal token must differ, or an agent could decide its own requests.");
  }
  return init;
}

/** Gives a new agent token for the project `default`, if there is a reason to make one. */
async function ensureProject(tx: Tx<Server>, given: string | undefined): Promise<string | null> {
  const first = await markInstalled(tx);
  if (first) {
    await insertProject(tx, { name: "default" });
    await offerChecklist(tx);
  }
  const [project] = await tx.db.select().from(projects).where(eq(projects.name, "default"));
  const isNew = given !== undefined && (await tx.db.$count(tokens, eq(tokens.hash, sha256(given)))) === 0;
  if (!project || !(first || isNew)) return null;
  return (await storeToken(tx, { projectId: project.id }, "First start", given)).token;
}

export interface Installation {
  /** Only on a first start. */
  agentToken: string | null;
  /** Until there is an owner. */
  setupLink: string | null;
}

/** Sets up a database that has no people yet. Safe for several servers that start together. */
export function install(ctx: ServerContext, env: Env): Promise<Installation> {
  return transact(
    ctx,
    "main",
    async (tx) => {
      await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
      if (await hasPeople(tx)) return { agentToken: null, setupLink: null };
      const init = readInit(env, tx.config.oidc !== null);
      const agentToken = await ensureProject(tx, init.agentToken);
      if (!init.email) return { agentToken, setupLink: await createSetupLink(tx) };
      const personId = await createOwner(tx, init.email, init.password ? await hashPassword(init.password) : null);
      if (init.personalToken) await storeToken(tx, { personId }, "First start", init.personalToken);
      return { agentToken, setupLink: null };
    },
    { lockTimeoutMs: 60_000 },
  );
}
