import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { baseUrlOf } from "@/lib/http/origin";
import { hasRole, type Role } from "@/lib/protocol/access";
import type { Person } from "./caller";
import { personByCookie } from "./sessions";

export const currentPerson = cache(async (): Promise<Person | null> => {
  const given = await headers();
  return personByCookie(given, baseUrlOf(given));
});

/** Every page calls this itself: a layout is not run again on each navigation. */
export async function requirePerson(role: Role = "viewer"): Promise<Person> {
  const person = await currentPerson();
  if (!person) {
    const path = (await headers()).get("x-loopwatch-path") ?? "/";
    redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
  }
  if (!hasRole(person.role, role)) notFound();
  return person;
}
