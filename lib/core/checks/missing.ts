import { clip } from "@/lib/text/format";
import { splitPrefix } from "./prefixes";

/** Something that a check needs and the machine lacks. */
export interface Missing {
  /** Completes "It fails because …". */
  what: string;
  /** The command, script or dependency, if the output names one. */
  name?: string;
  isDependency?: boolean;
  line: string;
}

const command = (name: string) => `the command \`${name}\` is missing`;
const dependency = (name: string) => `\`${name}\` is not installed`;

// A relative path, an alias or a submodule is the project's own code, so its absence is the change's fault.
const SIGNS: [RegExp, (name: string) => string][] = [
  [/^\S*sh: (?:line \d+: |\d+: )?([\w.+-]+): (?:command )?not found$/, command],
  [/^\S+: (?:line )?\d+: ([\w.+-]+): (?:command )?not found$/, command],
  [/^zsh(?::\d+)?: command not found: (\S+)$/, command],
  [/^([\w.+-]+): command not found$/, command],
  [/^\S*env: ['‘]?([\w.+-]+)['’]?: No such file or directory$/, command],
  [/^make(?:\[\d+\])?: ([\w.+-]+): (?:No such file or directory|Command not found)$/, command],
  [/^'([^']+)' is not recognized as an internal or external command/, command],
  [/^(?:Error: )?spawn(?:Sync)? ([\w.+-]+) ENOENT$/, command],
  [/^error: no such (?:sub)?command: `([^`]+)`/, command],
  [/^npm (?:error|ERR!) Missing script: "?([^"]+)/, (name) => `the script \`${name}\` is missing`],
  [/^(?:\w*Error[^:]*: |\S+ error TS2307: )?Cannot find (?:module|package) '((?:@\w[\w.-]*\/)?\w[\w.-]+)'/, dependency],
  [/^(?:E +)?(?:ModuleNotFoundError|ImportError|\S*python[\d.]*): No module named '?(\w+)'?$/, dependency],
  [/no required module provides package ([^\s;]+)/, dependency],
  [/^error: no matching package named `([^`]+)` found/, dependency],
  [/^\[ERROR\] .*(?:Could not resolve dependencies|could not be resolved)/, () => "its dependencies cannot be fetched"],
  [/^(?:Error: )?browserType\.launch\w*: Executable doesn't exist/, () => "the browser is not installed"],
  [/^(?:\S+ ){0,6}(?:ENOSPC: no|No) space left on device/, () => "the disk is full"],
];

export function findMissing(lines: string[]): Missing | null {
  for (const line of lines.map((each) => (splitPrefix(each)?.text ?? each).trim())) {
    for (const [sign, say] of SIGNS) {
      const match = sign.exec(line);
      if (!match) continue;
      const name = clip(match[1] ?? "", 80);
      return { what: say(name), ...(name && { name }), isDependency: say === dependency, line: clip(line, 200) };
    }
  }
  return null;
}
