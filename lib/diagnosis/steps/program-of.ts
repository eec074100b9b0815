const WRAPPER =
  /^(?:\w+=.*|-.*|[\d.]+\w?|sudo|env|time|timeout|nohup|nice|xargs|exec|command|npx|bunx|xvfb-run|do|then|else|if|while|until|!|\{)$/s;
const LAUNCHER =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|coverage|conda|mamba|micromamba|pixi) run|(?:npm|pnpm|yarn|bundle) exec|python[\d.]* -m)$/;
const LAUNCHER_OPTION = /^(?:-n|-p|--(?:name|prefix|with|python|group|extra|directory|project))$/;

/** The program and its arguments, past variables, wrappers such as `timeout 60` and launchers such as `uv run`. */
export function programOf(words: string[]): string[] {
  let start = 0;
  let launched = false;
  while (start < words.length) {
    const word = words[start] ?? "";
    if (LAUNCHER.test(`${word.slice(word.lastIndexOf("/") + 1)} ${words[start + 1]}`)) {
      launched = true;
      start += 2;
    } else if (launched && LAUNCHER_OPTION.test(word)) start += 2;
    else if (WRAPPER.test(word)) start += 1;
    else break;
  }
  return words.slice(start);
}
