/** One program in a command line. */
export interface Invocation {
  words: string[];
  /** Files that its output is redirected to. */
  writesTo: string[];
}

/** A program's text cannot hide a pipe or a redirect, so here-documents are taken out first. */
function withoutHereDocuments(command: string): string {
  if (!command.includes("<<")) return command;
  const kept: string[] = [];
  let end: string | undefined;
  for (const line of command.split("\n")) {
    if (end === undefined) {
      kept.push(line);
      end = /(?<!<)<<-? ?['"]?([A-Za-z_]\w{0,40})/.exec(line)?.[1];
    } else if (line.trim() === end) end = undefined;
  }
  return kept.join("\n");
}

/** Where the quotation that opens at `start` closes, or the end of the text. */
function endOfQuote(text: string, start: number): number {
  const quote = text[start];
  let index = start + 1;
  while (index < text.length && text[index] !== quote) index += quote === '"' && text[index] === "\\" ? 2 : 1;
  return index;
}

/** Splits a command line into its programs. It knows enough shell to classify a command, not to run one. */
export function splitShell(command: string): Invocation[] {
  const text = withoutHereDocuments(command);
  const all: Invocation[] = [];
  let current: Invocation = { words: [], writesTo: [] };
  let word = "";
  let redirected = false;

  const endWord = () => {
    if (word === "") return;
    (redirected ? current.writesTo : current.words).push(word);
    word = "";
    redirected = false;
  };

  for (let index = 0; index <= text.length; index++) {
    const char = text[index] ?? "\n";
    if (char === "'" || char === '"') {
      const end = endOfQuote(text, index);
      word += text.slice(index + 1, end);
      index = Math.min(end, text.length - 1);
    } else if (char === "\\" && index + 1 < text.length) {
      index += 1;
      if (text[index] !== "\n") word += text[index];
    } else if (char === "#" && word === "") {
      const end = text.indexOf("\n", index);
      index = (end < 0 ? text.length : end) - 1;
    } else if (char === ">") {
      if (word === "1" || word === "2") word = "";
      endWord();
      redirected = true;
    } else if (char === "&" && (redirected || text[index + 1] === ">")) {
      if (redirected && word === "") word = "&";
      else endWord();
    } else if (char === " " || char === "\t" || char === "\r") {
      endWord();
    } else if (";|&\n()".includes(char)) {
      endWord();
      if (current.words.length + current.writesTo.length > 0) all.push(current);
      current = { words: [], writesTo: [] };
      redirected = false;
    } else word += char;
  }
  return all;
}
