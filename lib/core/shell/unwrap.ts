const WRAPPER = /^(?:\w+=.*|-.*|[\d.]+\w?|sudo|env|time|timeout|nohup|nice|xargs|exec|command|npx|bunx|uvx|xvfb-run)$/s;
/** The parser removes these from valid Bash. They are left in a line that is broken, and after a wrapper. */
const KEYWORD = /^(?:do|then|else|if|while|until|!|\{)$/;
const LAUNCHER =
  /^(?:(?:uv|pipx|poetry|pipenv|pdm|hatch|coverage|conda|mamba|micromamba|pixi) run|(?:npm|pnpm|yarn|bundle) exec|python[\d.]* -m)$/;
const LAUNCHER_OPTION = /^(?:-n|-p|--(?:name|prefix|with|python|group|extra|directory|project))$/;
/** Options of a wrapper whose value could be taken for the program. */
const WRAPPER_OPTION = /^(?:sudo -[ug]|env -[uC]|timeout (?:-s|--signal))$/;
const SHELL = /^(?:ba|z|da|k|a|fi)?sh$/;

export const programName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const isShell = (path: string) => SHELL.test(programName(path));

/** The program and its arguments, past variables, wrappers such as `timeout 60` and launchers such as `uv run`. */
export function unwrap(words: string[]): string[] {
  let start = 0;
  let launched = false;
  while (start < words.length) {
    const word = words[start] ?? "";
    if (LAUNCHER.test(`${programName(word)} ${words[start + 1]}`)) {
      launched = true;
      start += 2;
    } else if (launched && LAUNCHER_OPTION.test(word)) start += 2;
    else if (WRAPPER_OPTION.test(`${word} ${words[start + 1]}`)) start += 3;
    else if (WRAPPER.test(word) || KEYWORD.test(word)) start += 1;
    else break;
  }
  return words.slice(start);
}

/** The index of the word that the first shell among `words` takes as its script, as in `bash -lc SCRIPT`, or -1. */
export function scriptIndex(words: string[]): number {
  const shell = words.findIndex(isShell);
  let takesScript = false;
  for (let at = shell + 1; shell >= 0 && at < words.length; at++) {
    const word = words[at] ?? "";
    if (!/^[-+]/.test(word)) return takesScript ? at : -1;
    takesScript ||= /^-(?=[a-zA-Z]*c)[a-zA-Z]+$|^--command$/.test(word);
    if (/^[-+][a-zA-Z]*[oO]$|^--(?:rc|init-)file$/.test(word)) at++;
  }
  return -1;
}
