import { has, total } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const HEADING = /^(\S+?)(?::\d+:\d+)? ((?:lint|assist|suppressions)\/\S+|format|parse|organizeImports) [ A-Z]*━/;

export const readBiome: Reader = (lines) => {
  const files = total(lines, /^Checked (\d{1,9}) files? in \d/);
  if (files === null) return null;
  const warningsFail = has(lines, /Some warnings were emitted/);
  const names = lines.flatMap((line, index) => {
    const heading = HEADING.exec(line);
    const mark = heading ? lines[index + 2]?.trim()[0] : undefined;
    const fails = mark && ("×✖".includes(mark) || (warningsFail && "!⚠".includes(mark)));
    return heading && fails ? [`${heading[1]}: ${heading[2]}`] : [];
  });
  const errors = total(lines, /^Found (\d{1,9}) errors?\.$/) ?? 0;
  const warnings = warningsFail ? (total(lines, /^Found (\d{1,9}) warnings?\.$/) ?? 0) : 0;
  return reading({
    tool: "Biome",
    kind: "lint",
    passed: files === 0 ? 0 : null,
    failed: errors + warnings,
    failing: numbered(names),
  });
};
