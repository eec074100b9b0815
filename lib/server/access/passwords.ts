import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import type { Context } from "@/lib/server/context/context";
import { HttpError } from "@/lib/server/platform/problem";

/** One of OWASP's equivalent settings for scrypt: the one that needs 32 MiB rather than 128. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    scrypt(password.normalize("NFKC"), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

export function requirePasswords({ config }: Context): void {
  if (config.passwords) return;
  throw new HttpError(403, "passwords_off", `Passwords are switched off here. Sign in with ${config.oidc?.label}.`);
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  const key = await derive(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt.toString("base64"), key.toString("base64")].join("$");
}

/** With no stored hash it takes just as long, so that the time does not tell who has an account. */
export async function isPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt = "", expected = ""] = stored?.split("$") ?? [];
  const cost = stored ? { N: Number(N), r: Number(r), p: Number(p) } : COST;
  const key = await derive(password, Buffer.from(salt, "base64"), cost);
  const wanted = Buffer.from(expected, "base64");
  return wanted.length === key.length && timingSafeEqual(key, wanted);
}
