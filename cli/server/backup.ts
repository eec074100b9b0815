import fs from "node:fs";
import type { Command } from "commander";
import { messageOf } from "@/lib/sdk/errors";
import type * as Commands from "@/lib/server/backup/commands";
import { plural } from "@/lib/text/format";
import { EXIT, printMessage } from "../terminal/output";
import { loadBuilt } from "./built";
import { dataOption } from "./options";

const placeOf = (data: string) => (process.env.DATABASE_URL ? "the database in DATABASE_URL" : data);

async function report(data: string, work: (commands: typeof Commands) => Promise<string>): Promise<void> {
  try {
    printMessage(await work(await loadBuilt(".next/backup.mjs", data)));
  } catch (error) {
    printMessage(messageOf(error));
    process.exitCode = EXIT.usage;
  }
}

export function registerBackup(program: Command): void {
  program
    .command("backup <file>")
    .description("write the whole installation to a file; the server may be running")
    .addOption(dataOption())
    .action((file: string, { data }: { data: string }) =>
      report(data, async ({ backup }) => {
        const rows = plural(await backup(file), "row");
        return `Wrote ${rows} from ${placeOf(data)} to ${file}. It holds the server's keys, so keep it private.`;
      }),
    );

  program
    .command("restore <file>")
    .description("load a backup into the embedded database, or the one in DATABASE_URL")
    .option("--replace", "also if the installation has runs of its own, which are deleted")
    .addOption(dataOption())
    .action((file: string, { data, replace = false }: { data: string; replace?: boolean }) =>
      report(data, async ({ restore }) => {
        if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${file}.`);
        const rows = plural(await restore(file, replace), "row");
        return `Restored ${rows} into ${placeOf(data)}. People and tokens are now those of the backup.`;
      }),
    );
}
