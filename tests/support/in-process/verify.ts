import fs from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { vi } from "vitest";
import { registerAudit } from "@/cli/audit/command";
import { removeFolder, tempFolder } from "../process";

/** Runs the command `audit verify` on this text, from its source. */
export async function verifyText(text: string | Buffer, ...flags: string[]) {
  const folder = tempFolder("audit");
  const file = path.join(folder, "audit.jsonl");
  fs.writeFileSync(file, text);
  const stdout = vi.spyOn(console, "log").mockImplementation(() => {});
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  try {
    const program = new Command().exitOverride();
    registerAudit(program);
    await program.parseAsync(["audit", "verify", file, ...flags], { from: "user" });
    return { code: process.exitCode, said: stdout.mock.calls.join("\n") };
  } finally {
    process.exitCode = undefined;
    stdout.mockRestore();
    stderr.mockRestore();
    removeFolder(folder);
  }
}
