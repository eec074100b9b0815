import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import type { Role } from "@/lib/protocol/access";
import { hasRole } from "@/lib/protocol/access";
import { personByCookie } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { anonymousContext } from "./anonymous-context";

/** The context of a page that is open to anyone. */
export async function anonymousPage() {
  const ctx = anonymousContext(await headers());
  return { ...ctx, db: ctx.database.forPages };
}

/** For the reads that Now, with the frame around every page, makes at each change. */
export const withKeptPlans = (ctx: Context<Person>): Context<Person> => ({ ...ctx, db: ctx.database.forNow });

export const currentPerson = cache(
  async (): Promise<Person | null> => personByCookie(await anonymousPage(), await headers()),
);

/** The context of a page for people. Every page calls this itself: a layout is not run again on each navigation. */
export async function requirePerson(role: Role = "viewer"): Promise<Context<Person>> {
  const caller = await currentPerson();
  if (!caller) {
    const path = (await headers()).get("x-loopwatch-path") ?? "/";
    redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
  }
  if (!hasRole(caller.role, role)) notFound();
  return { ...(await anonymousPage()), caller };
}
