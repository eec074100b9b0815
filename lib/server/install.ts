import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { projects, settings, tokens } from "@/db/schema/access";
import { LOCKS } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { createOwner, createSetupLink, hasPeople } from "@/lib/access/links";
import { hashPassword } from "@/lib/access/passwords";
import { storeToken } from "@/lib/access/tokens";
import { email, password } from "@/lib/protocol/access";
import { sha256 } from "@/lib/protocol/audit-chain";
import { explainIssues } from "@/lib/protocol/json";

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

function readInit() {
  const set = Object.entries(process.env).filter(([, value]) => value);
  const parsed = initVariables.safeParse(Object.fromEntries(set), { reportInput: true });
  if (!parsed.success) throw new Error(explainIssues(parsed.error));
  const init = parsed.data;
  if ((init.email || init.password || init.personalToken) && !(init.email && init.password)) {
    throw new Error("To set up the owner unattended, set both LOOPWATCH_INIT_EMAIL and LOOPWATCH_INIT_PASSWORD.");
  }
  if (init.agentToken && init.agentToken === init.personalToken) {
    throw new Error("The agent token and the personal token must differ, or an agent could decide its own requests.");
  }
  return init;
}

/** Gives a new agent token for the project `default`, if there is a reason to make one. */
async function ensureProject(tx: Tx, given: string | undefined): Promise<string | null> {
  const first = await tx
    .insert(settings)
    .values({ key: "installedAt", value: new Date() })
    .onConflictDoNothing()
    .returning();
  if (first.length > 0) await tx.insert(projects).values({ name: "default" });
  const [project] = await tx.select().from(projects).where(eq(projects.name, "default"));
  const isNew = given !== undefined && (await tx.$count(tokens, eq(tokens.hash, sha256(given)))) === 0;
  if (!project || !(first.length > 0 || isNew)) return null;
  return (await storeToken(tx, { projectId: project.id }, "First start", given)).token;
}

export interface Installation {
  /** Only on a first start. */
  agentToken: string | null;
  /** Until there is an owner. */
  setupLink: string | null;
}

/** Sets up a database that has no people yet. Safe for several servers that start together. */
export function install(): Promise<Installation> {
  return transact(
    "main",
    async (tx) => {
      await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.install})`);
      if (await hasPeople(tx)) return { agentToken: null, setupLink: null };
      const init = readInit();
      const agentToken = await ensureProject(tx, init.agentToken);
      if (!init.email || !init.password) return { agentToken, setupLink: await createSetupLink(tx) };
      const personId = await createOwner(tx, init.email, await hashPassword(init.password));
      if (init.personalToken) await storeToken(tx, { personId }, "First start", init.personalToken);
      return { agentToken, setupLink: null };
    },
    60_000,
  );
}
