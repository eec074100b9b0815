import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { dropRecoveryLink } from "@/lib/server/access/recovery-drop";
import { localUrlOf } from "@/lib/server/platform/config";
import { EXIT, printMessage } from "../terminal/output";
import { type ServerOptions, withServerOptions } from "./options";

const PICK_UP_MS = 4000;

async function recover({ data, host, port, publicUrl }: ServerOptions): Promise<void> {
  if (!fs.existsSync(data)) {
    printMessage(
      `There is no data folder at ${data}. Give the same --data as the server has, and run this as its user.`,
    );
    process.exitCode = EXIT.usage;
    return;
  }
  const { link, file } = dropRecoveryLink(data);
  for (const until = Date.now() + PICK_UP_MS; fs.existsSync(file) && Date.now() < until; ) await sleep(100);
  if (fs.existsSync(file))
    printMessage(`No server is using ${data} now. The link will work once one is started there.`);
  printMessage("Open this link to get back in. It works once, within an hour:");
  console.log(`${publicUrl || localUrlOf(host, port)}/setup/${link}`);
}

export function registerRecover(program: Command): void {
  const command = program
    .command("recover")
    .description("print a link that gets a locked-out person back in; takes the server's own flags");
  withServerOptions(command).action(recover);
}
