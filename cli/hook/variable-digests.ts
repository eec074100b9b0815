import { HOOK_VARIABLES } from "@/lib/harnesses/shared/hooks/variables";
import { digest } from "./state/file-store";

/** Tells whether two processes have the same values, without putting a token on disk. */
export const variableDigests = (): Record<string, string> =>
  Object.fromEntries(HOOK_VARIABLES.flatMap((name) => (process.env[name] ? [[name, digest(process.env[name])]] : [])));
