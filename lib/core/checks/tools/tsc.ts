import { matches, total } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const ERROR = /^(?:(\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -) )?error (TS\d+): (.*)/;
const CLOSING = /^Found (\d{1,9}) errors? in (?:\d+ files\.|the same file, starting at: .*|\S+:\d+)$/;

export const readTsc: Reader = (lines) => {
  const errors = matches(lines, ERROR);
  const closing = total(lines, CLOSING);
  if (errors.length === 0 && closing === null) return null;
  return reading({
    tool: "tsc",
    kind: "types",
    failed: closing ?? undefined,
    failing: numbered(errors.map(([, file, code, message]) => `${file ? `${file}: ` : ""}${code} ${message}`)),
    // While there are syntax errors, which have the lowest codes, tsc reports no others.
    blocked: errors.length > 0 && errors.every(([, , code]) => /^TS1[01]\d\d$/.test(code ?? "")),
  });
};
