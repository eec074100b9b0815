// Which files hold tests, and which decide how checks are run. All by their paths.

export type Language = "js" | "python" | "go" | "rust" | "java" | "ruby";

const LANGUAGES: [Language, RegExp][] = [
  ["js", /\.[cm]?[jt]sx?$/],
  ["python", /\.py$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.(?:java|kt)$/],
  ["ruby", /\.rb$/],
];

const TEST_NAME =
  /[._-](?:test|spec|cy)\.\w+$|^tests?(?:[_-].*)?\.\w+$|(?:Tests?|IT)\.(?:java|kt)$|^Test[A-Z]\w*\.java$/;
const TEST_FOLDER = /(?:^|\/)(?:__tests__|tests?|specs?|e2e)\//;
const SAMPLE_FOLDER = /(?:^|\/)(?:node_modules|vendor|(?:__)?fixtures(?:__)?|testdata)\//;

export const baseName = (path: string) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

export const languageOf = (path: string) => LANGUAGES.find(([, ending]) => ending.test(path))?.[0];

export const hasTestName = (path: string) => languageOf(path) !== undefined && TEST_NAME.test(baseName(path));

export const isTestFile = (path: string) =>
  languageOf(path) !== undefined && (hasTestName(path) || TEST_FOLDER.test(path)) && !SAMPLE_FOLDER.test(path);

/** Rust keeps its unit tests in the source files. */
export const mayHoldTests = (path: string) => isTestFile(path) || languageOf(path) === "rust";

/** `mixed` configures several tools. `static` configures a linter or a type checker. */
export type ConfigKind = "ci" | "package" | "make" | "shell" | "tests" | "static" | "mixed";

const CI_FILE =
  /(?:^|\/)(?:\.github\/workflows\/[^/]+|\.(?:circleci|buildkite)\/[^/]+|\.gitlab-ci|\.travis|(?:azure|bitbucket)-pipelines)\.ya?ml$/;
const SCRIPT_FOLDER =
  /(?:^|\/)\.(?:ci|husky)\/[^/.]+(?:\.sh)?$|(?:^|\/)(?:scripts?|bin)\/(?:test|check|lint|ci|verify)$/;
const CONFIG_NAMES: [ConfigKind, RegExp][] = [
  ["package", /^package\.json$/],
  ["make", /^(?:GNUmakefile|[Mm]akefile|[Jj]ustfile)$/],
  ["shell", /^(?:.*[_-])?(?:tests?|checks?|lint|ci|verify)(?:[_-].*)?\.(?:sh|bash)$/],
  ["tests", /^(?:jest|vitest|vite|playwright|cypress|karma)\.(?:[\w-]+\.)?conf(?:ig)?\.\w+$/],
  [
    "tests",
    /^(?:\.(?:mocharc|nycrc|c8rc)(?:\.\w+)?|pytest\.ini|conftest\.py|\.coveragerc|\.rspec|\.simplecov|spec_helper\.rb)$/,
  ],
  ["static", /^(?:[jt]sconfig(?:\.[\w-]+)?\.json|eslint\.config\.\w+|\.eslint(?:ignore|rc(?:\.\w+)?)|biome\.jsonc?)$/],
  ["static", /^(?:\.?mypy\.ini|pyrightconfig\.json|\.?ruff\.toml|\.flake8|\.pylintrc|\.(?:golangci|rubocop)\.ya?ml)$/],
  [
    "mixed",
    /^(?:pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|pom\.xml|build\.gradle(?:\.kts)?|Rakefile|Taskfile\.ya?ml)$/,
  ],
];

export function configKindOf(path: string): ConfigKind | undefined {
  if (SAMPLE_FOLDER.test(path)) return undefined;
  if (CI_FILE.test(path)) return "ci";
  if (SCRIPT_FOLDER.test(path)) return "shell";
  const name = baseName(path);
  return CONFIG_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}
