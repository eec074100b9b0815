import { type Command, InvalidArgumentError } from "commander";
import { plural } from "@/lib/text/format";
import { EXIT, printMessage } from "../terminal/output";
import { readLines } from "./read-lines";
import { type Pins, verifyExport } from "./verify";

function parseHex(value: string): string {
  if (/^[0-9a-f]{64}$/i.test(value)) return value.toLowerCase();
  throw new InvalidArgumentError("It must be 64 hexadecimal characters.");
}

async function verify(file: string, pins: Pins): Promise<number> {
  const result = await verifyExport(readLines(file), pins).catch((error: NodeJS.ErrnoException) => {
    if (!error.syscall) throw error;
    printMessage(`Cannot read ${file} (${error.code}). Give a file saved from /api/v1/audit/export.`);
    return null;
  });
  if (!result) return EXIT.usage;
  if (result.kind === "broken") {
    console.log(`Not intact. ${result.why}`);
    return EXIT.failed;
  }
  const { head, erased, abridged } = result;
  console.log(`Intact: ${plural(head.entries, "entry", "entries")}, signed at ${head.at}.`);
  if (erased > 0) console.log(`The details of ${erased} went with deleted runs, as the log records.`);
  if (abridged) console.log("It leaves out what its reader may not see. An owner's export has the whole log.");
  console.log(`Head: ${head.hash}\nKey:  ${head.publicKey}`);
  if (!pins.key) printMessage("Anyone can sign a log of their own. Add --key with your server's key to rule that out.");
  return EXIT.ok;
}

export function registerAudit(program: Command): void {
  program
    .command("audit")
    .description("work with an exported audit log")
    .command("verify")
    .description("check that an export is whole and unchanged; needs no server")
    .argument("<file>", "an export, from the audit log's screen or /api/v1/audit/export")
    .option("--key <hex>", "the public key that must have signed it", parseHex)
    .option("--includes <hash>", "the head of an earlier export, which this one must continue", parseHex)
    .action(async (file: string, pins: Pins) => {
      process.exitCode = await verify(file, pins);
    });
}
