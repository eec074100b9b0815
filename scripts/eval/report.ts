import type { Run } from "./corpus";
import { type Judged, type Share, score } from "./score";

const share = ({ flagged, of }: Share) => (of === 0 ? "-" : `${flagged}/${of} (${((100 * flagged) / of).toFixed(1)}%)`);

/** A table with a row for each named set of judged runs. */
export function table(title: string, rows: [string, Judged[]][]): string {
  const header = [title, "Stuck caught", "Healthy flagged", "Progressing flagged", "Median delay"];
  const body = rows.map(([name, judged]) => {
    const { stuck, healthy, progressing, medianDelay } = score(judged);
    return [`  ${name}`, share(stuck), share(healthy), share(progressing), String(medianDelay ?? "-")];
  });
  const line = (cells: string[]) => cells.map((cell, column) => cell.padEnd(column === 0 ? 28 : 20)).join(" ");
  return `${[header, ...body].map((cells) => line(cells).trimEnd()).join("\n")}\n`;
}

/** One table for each value that `part` gives, such as each source. */
export function tablesBy(name: string, part: (run: Run) => string | null, rows: [string, Judged[]][]): string[] {
  const values = new Set(rows.flatMap(([, judged]) => judged.flatMap(({ run }) => part(run) ?? [])));
  return [...values].sort().map((value) =>
    table(
      `${name} ${value}`,
      rows.map(([rule, judged]) => [rule, judged.filter(({ run }) => part(run) === value)]),
    ),
  );
}

export function mistakes(judged: (Judged & { says: string | null })[]): string[] {
  return judged.flatMap(({ run, alarmAt, says }) => {
    if (run.group === "stuck") return alarmAt === null ? [`Missed ${run.id}: ${run.why ?? run.kind}`] : [];
    return alarmAt === null ? [] : [`Flagged ${run.group} ${run.id} at step ${alarmAt}, ${says}`];
  });
}
