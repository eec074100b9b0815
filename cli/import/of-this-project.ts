// A machine's history holds the conversations of all its repositories, and each belongs in that repository's project.
import { printMessage } from "@/cli/terminal/output";
import { type Connection, findRepository, readConfig, readRepositories } from "@/lib/sdk/config";
import { plural } from "@/lib/text/format";
import type { Input } from "./find-files";
import { readText } from "./read-text";

const HEAD_CHARS = 2_000_000;
const WORKING_FOLDER = /"(?:cwd":\s*|directories":\s*\[\s*)("(?:[^"\\\n]|\\.){1,4096}")/;

/** The first working folder that a transcript names. */
async function folderOf({ path }: Input): Promise<string | undefined> {
  let head = "";
  try {
    for await (const text of readText(path)) {
      head += text;
      const quoted = WORKING_FOLDER.exec(head)?.[1];
      if (quoted) return JSON.parse(quoted);
      if (head.length > HEAD_CHARS) break;
    }
  } catch {
    // The import itself says what is wrong with the file.
  }
  return undefined;
}

const isSame = (a: Connection | null, b: Connection | null) => a?.url === b?.url && a?.token === b?.token;

/** Leaves out what belongs to another project than this folder's, and says where to import it from. */
export async function ofThisProject(inputs: Input[]): Promise<Input[]> {
  if (process.env.LOOPWATCH_TOKEN || Object.keys(readRepositories()).length === 0) return inputs;
  const machine = readConfig();
  const here = findRepository() ?? machine;
  const kept: Input[] = [];
  const leftOut = new Map<string | undefined, number>();
  for (const input of inputs) {
    const folder = await folderOf(input);
    const own = folder ? findRepository(folder) : null;
    if (isSame(own ?? machine, here)) kept.push(input);
    else leftOut.set(own?.folder, (leftOut.get(own?.folder) ?? 0) + 1);
  }
  for (const [folder, count] of leftOut) {
    const where = folder ? `in ${folder}` : "in a folder that has no project of its own";
    printMessage(`Leaving out ${plural(count, "file")} of another project. To import those, run this ${where}.`);
  }
  return kept;
}
