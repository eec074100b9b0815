import type { Context } from "@/lib/server/context/context";
import { readSetting, saveSetting } from "./values";

const OFFERED = "checklist.offered";
const closedKey = (personId: string) => `checklist.closed.${personId}`;

/** An installation from before the checklist lacks this mark. */
export const offerChecklist = (ctx: Context) => saveSetting(ctx, OFFERED, true);
export const isChecklistOffered = async (ctx: Context) => (await readSetting(ctx, OFFERED)) === true;

export const closeChecklist = (ctx: Context, personId: string) => saveSetting(ctx, closedKey(personId), true);
export const isChecklistClosed = async (ctx: Context, personId: string) =>
  (await readSetting(ctx, closedKey(personId))) === true;
