// Measures what the masker catches, and what it changes in a folder of transcripts. See docs/evaluation.md.
import { readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { readRecords } from "@/cli/import/read-records";
import { MASK, maskSecrets } from "@/lib/text/secrets";
import { isObject, mapTexts } from "@/lib/values/json";
import { type Sample, samples } from "./samples";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: "boolean" }, masker: { type: "string" }, seed: { type: "string", default: "1" } },
});
const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(2)}%)`;

/** Caught means that no six characters in a row of the secret are left. */
function isCaught({ text, secrets }: Sample, mask: typeof maskSecrets): boolean {
  const masked = mask(text);
  const piecesOf = (secret: string) => [...secret.slice(5)].map((_, index) => secret.slice(index, index + 6));
  return masked !== text && !secrets.flatMap(piecesOf).some((piece) => masked.includes(piece));
}

function reportCatch(mask: typeof maskSecrets): void {
  for (const group of ["bare tokens", "forms"]) {
    const all = samples(flags.seed).filter((sample) => sample.group === group);
    const missed = all.filter((sample) => !isCaught(sample, mask));
    console.log(`Caught, ${group}: ${share(all.length - missed.length, all.length)}`);
    if (flags.list) for (const { text } of missed) console.log(`  missed ${JSON.stringify(mask(text))}`);
  }
}

/** Codex keeps a call's arguments as JSON inside a text. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The distinct texts, each with its field, and the distinct shell commands among them. */
async function readTexts(folder: string) {
  const [texts, commands] = [new Map<string, string>(), new Set<string>()];
  const collect = (text: string, field: string) => {
    texts.set(text, field);
    if (field === "command" || field === "cmd") commands.add(text);
    const inner = field === "arguments" && parsed(text);
    if (isObject(inner)) mapTexts(inner, collect);
    return text;
  };
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.jsonl?(?:\.gz)?$/.test(name),
  );
  for (const file of files) {
    for await (const entry of readRecords([path.join(folder, file)]))
      if ("record" in entry) mapTexts(entry.record, collect);
  }
  return { texts, commands };
}

async function reportHits(folder: string, mask: typeof maskSecrets): Promise<void> {
  const { texts, commands } = await readTexts(folder);
  const before = process.cpuUsage();
  const changed = [...texts].filter(([text, field]) => mask(text, field) !== text);
  const { user, system } = process.cpuUsage(before);
  const characters = [...texts.keys()].reduce((sum, text) => sum + text.length, 0);
  console.log(
    `Changed, shell commands: ${share(changed.filter(([text]) => commands.has(text)).length, commands.size)}`,
  );
  console.log(`Changed, texts: ${share(changed.length, texts.size)}`);
  console.log(`CPU: ${((1000 * (user + system)) / characters).toFixed(1)} ns a character, on ${characters} characters`);
  if (!flags.list) return;
  for (const [text, field] of changed) {
    const masked = mask(text, field).split("\n");
    const lines = text.split("\n").flatMap((line, index) => {
      const at = masked[index]?.indexOf(MASK) ?? -1;
      return at < 0 ? [] : `${line.slice(Math.max(0, at - 45), at)}▶${line.slice(at, at + 45)}`;
    });
    console.log(`  ${commands.has(text) ? "command" : "text"} ${field} ${JSON.stringify([...new Set(lines)])}`);
  }
}

async function main(): Promise<void> {
  const other: { maskSecrets: typeof maskSecrets } | undefined = flags.masker
    ? await import(pathToFileURL(flags.masker).href)
    : undefined;
  const mask = other?.maskSecrets ?? maskSecrets;
  const [folder] = positionals;
  if (folder) await reportHits(folder, mask);
  else reportCatch(mask);
}

void main();
