import { HARNESSES } from "./list";
import type { Format } from "./shared/transcripts/format";

export type LabelledFormat = Format & { label: string };

export function loadFormats(): Promise<LabelledFormat[]> {
  return Promise.all(
    HARNESSES.filter(({ imports }) => imports).map(async ({ name, label }) => {
      const { format }: { format: Format } = await import(`./${name}/transcript.ts`);
      return { ...format, label };
    }),
  );
}
