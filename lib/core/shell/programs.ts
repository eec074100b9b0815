import { programName } from "./unwrap";

const oneOf = (names: string) => new RegExp(`^(?:${names.replaceAll(" ", "|")})(?:\\.exe)?$`, "i");

const CHANGES_SHELL = oneOf(
  "\\. source eval exec command builtin noglob nocorrect - repeat pushd popd chdir export unset set shopt setopt unsetopt " +
    "emulate alias unalias declare typeset local readonly integer float let read mapfile readarray getopts hash enable " +
    "disable autoload functions zmodload trap umask",
);
const RUNS_INPUT = oneOf(
  "(?:r?ba|z|da|m?k|a|fi|t?c|ya)?sh[\\d.]* nu pwsh powershell cmd busybox xargs parallel su sudo doas ssh script at batch " +
    "crontab node(?:js)? deno bun tsx ts-node i?python[\\d.]* pypy[\\d.]* py uv perl[\\d.]* ruby irb php[\\d.]* lua(?:jit)?[\\d.]* " +
    "r rscript julia tclsh expect osascript swift jshell gdb lldb ed ex n?vim? psql mysql mariadb sqlite3? duckdb mongosh? redis-cli",
);
const TEXT_FILTER = /^(?:[ef]?grep|rg|head|tail|cut|tr|jq|sort|uniq|wc|cat|tee|python3? -m json\.tool)(?: |$)/;
/** As in `awk -f -` and `make -f /dev/stdin`. */
const SCRIPT_FROM_INPUT =
  /(?: -[a-z]*f| --(?:make)?file(?:name)?)[ =]?-(?: |$)|\/dev\/(?:stdin|fd\/)|\/proc\/self\/fd\//i;

/** Whether the command may change the shell itself, and so what later commands mean: its folder, variables or aliases. */
export const changesShell = ([program = "", ...args]: string[]) =>
  CHANGES_SHELL.test(program) || (/^printf?$/.test(program) && args.some((arg) => /^-\w*v/.test(arg)));

/** Whether the command is known to run what is piped into it. Any word counts, because of `docker exec -i app sh`. */
export function runsItsInput(words: string[]): boolean {
  const line = words.join(" ");
  if (TEXT_FILTER.test(line)) return false;
  return (
    changesShell(words) || SCRIPT_FROM_INPUT.test(line) || words.some((word) => RUNS_INPUT.test(programName(word)))
  );
}
