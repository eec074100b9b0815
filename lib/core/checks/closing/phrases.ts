import { has } from "../shared/lines";

export const CLOSING_LINES = 8;
const LAST_WORDS = 4;

const STACK_FRAME = /^ +(?:at |\d+: )/;

const closing = (lines: string[], count: number) =>
  lines.filter((line) => line !== "" && !STACK_FRAME.test(line)).slice(-count);

const LEAD = /^\W{0,80}(?:(?:error|warn(?:ing)?|info|nx)\W{1,5})?/;
const NO_TESTS = [
  /^(?:there (?:are|were) |can't run because )?(?:no|0) (?:\w+ )?(?:test|spec|example)s?(?: (?:file|module|case|suite)s?)? (?:were |was |is |are )?(?:found|ran|run|executed|to run|defined|available|match|specified|yet)/,
  /^(?:ran|running|executed|collected) 0 (?:tests|items)\W*$|^regex .* matched 0 tests|^could(?:n.t| not) find any (?:files to test|tests)/,
  // Tests that were listed and not run
  /^(?:no|[\d/]+) tests? collected\b|^total tests: \d+$/,
  // A file or folder named like the target keeps Make from running it
  /^g?make(?:\[\d+\])?: (?:nothing to be done for .(?:tests?|check).\.|.(?:tests?|check). is up to date)/,
  // A workspace tool that had nothing to run
  /^no (?:projects|packages) matched the filter|^none of the selected packages has a|^no tasks were (?:executed|run)\b/,
];

/** Whether the output closes by saying, in words, that no test ran. */
export function saysNoTests(lines: string[]): boolean {
  const last = closing(lines, CLOSING_LINES).map((line) => line.toLowerCase().replace(LEAD, ""));
  return NO_TESTS.some((phrase) => has(last, phrase));
}

const FAILED =
  /^(?:g?make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\)$)|ninja: build stopped|(?:\[\w+\] )?BUILD FAIL(?:ED|URE)|Build FAILED|\*\* (?:TEST|BUILD) FAILED|Test Run (?:Failed|Aborted)|npm (?:error|ERR!) |\W{0,3}ELIFECYCLE|error Command failed with exit code|error: (?:script ".*" exited with code|[Tt]est (?:run )?failed|recipe .* failed|the following (?:build|test) command)|rake aborted!|(?:PHP )?(?:Fatal|Parse) error: |Segmentation fault)/;

/** The line with which a runner or build tool closes when it has failed, whether or not it counted anything. */
export const closingFailure = (lines: string[]): string | undefined =>
  closing(lines, LAST_WORDS).findLast((line) => FAILED.test(line));
