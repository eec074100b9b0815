import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { placeOf, type SavedCheck, savedChecks } from "./store";

/** Always one of the fixed commands below: a repository's files choose among them, and supply no text. */
function likelyCommand(root: string): string | undefined {
  const has = (name: string) => existsSync(join(root, name));
  const read = (name: string) => (has(name) ? readFileSync(join(root, name), "utf8") : "");
  const first = (choices: Record<string, string>) => Object.entries(choices).find(([file]) => has(file))?.[1];

  if (/"test"\s*:\s*"(?!echo \\"Error: no test)/.test(read("package.json"))) {
    const bun = "bun run test";
    return (
      first({ "pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock": bun, "bun.lockb": bun }) ??
      "npm test"
    );
  }
  const python = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
  const hasPythonTests = has("pytest.ini") || has("conftest.py") || (has("pyproject.toml") && has("tests"));
  if (hasPythonTests || python.some((name) => read(name).includes("pytest")))
    return first({ "uv.lock": "uv run pytest", "poetry.lock": "poetry run pytest" }) ?? "pytest";
  const byFile = first({
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    mvnw: "./mvnw test",
    "pom.xml": "mvn test",
    gradlew: "./gradlew test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
  });
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(read("Makefile")));
  return byFile ?? (target && `make ${target}`);
}

/** The likely check of a repository that has none. It is only ever shown. */
export function suggestedCheckFor(folder: string): SavedCheck | undefined {
  try {
    const place = placeOf(folder);
    const command = place && savedChecks(folder).length === 0 && likelyCommand(place.root);
    return command ? { name: "tests", command } : undefined;
  } catch {
    // A file that cannot be read suggests nothing. `checks list` says what is wrong with the saved ones.
    return undefined;
  }
}

export const addCommand = ({ name, command }: SavedCheck) => `loopwatch checks add ${name}="${command}"`;
