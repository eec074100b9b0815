import { findInField } from "./named-values";
import { addValue, eachMatch, isPlaceholder, readValue, type Span } from "./value";

const KIND = /\bkind\\?"?: ?\\?["']?Secret\b/;
const DATA = /(?:\\?")?\b(?:data|stringData)\\?"?:(?: \{)?\s{0,4}$/;
const ENTRY = /(?:\\?")?[\w.-]{1,100}\\?"?: (?=\S+[ \r]{0,4}$)/;
const SHOWN = 300;

/** The entries that are indented below `data:`. A prefix shifts all lines about alike, so columns can be compared. */
function addEntries(text: string, start: number, document: string, spans: Span[]): void {
  let [place, dataColumn] = [start, -1];
  for (const whole of document.split("\n")) {
    const line = whole.slice(0, SHOWN);
    const entry = dataColumn >= 0 ? ENTRY.exec(line) : null;
    if (entry && entry.index > dataColumn + 1) {
      const value = readValue(text, place + entry.index + entry[0].length);
      if (value.text.length >= 3 && !isPlaceholder(value.text)) addValue(text, value, spans);
    } else if (dataColumn < 0 || line[dataColumn + 1] !== " ") dataColumn = line.search(DATA);
    place += whole.length + 1;
  }
}

/** Every value of a Kubernetes Secret is secret, whatever its name. */
export function findKubernetesSecrets(text: string, spans: Span[]): void {
  if (!text.includes("Secret") || !KIND.test(text)) return;
  let start = 0;
  for (const document of text.split(/(?<=---\s)/)) {
    if (KIND.test(document)) addEntries(text, start, document, spans);
    start += document.length;
  }
}

const VALUE_FIRST = /("value\\?": ?\\?")([^"\\\n]{3,200})\\?",[^{}"]{0,120}"name\\?": ?\\?"([\w.-]{1,100})/g;

/** A JSON pair whose value stands before its name. */
export function findReversedPairs(text: string, spans: Span[]): void {
  if (!text.includes('"value')) return;
  eachMatch(VALUE_FIRST, text, ({ 1: lead = "", 2: value = "", 3: name = "", index }) => {
    const found: Span[] = [];
    findInField(value, name, found);
    const offset = index + lead.length;
    for (const { start, end } of found) spans.push({ start: offset + start, end: offset + end });
  });
}
