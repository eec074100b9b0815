/** What a runner of several tasks puts before each line, and the task's name in it. */
const PREFIXES = [
  // Turborepo, Lerna: "web:test: "
  /^([@\w./-]{1,80}:[a-z][\w:-]{0,40}):(?: |$)/,
  // pnpm -r: "packages/web test: "
  /^([@\w./-]{1,80} (?:test|lint|build|check|type|e2e|unit)[\w:-]{0,30}):(?: |$)/,
  // Docker Compose: "web-1  | "
  /^([a-z][\w.-]{0,80}) {1,40}\|(?: |$)/,
  // concurrently, Yarn workspaces: "[web] ". A log level is no task.
  /^\[(?!(?:info|warn|error|success)\])([@a-z\d][a-z\d@/:._ -]{0,80})\]:?(?: |$)/,
];
const MOST_TASKS = 200;

export function splitPrefix(line: string): { task: string; text: string } | null {
  for (const prefix of PREFIXES) {
    const match = prefix.exec(line);
    if (match) return { task: match[1] ?? "", text: line.slice(match[0].length) };
  }
  return null;
}

/** Each task's own lines. Tasks that run at once are interleaved, and no tool's output can be read that way. */
export function linesByTask(lines: string[]): Map<string, string[]> {
  const tasks = new Map<string, string[]>();
  for (const line of lines) {
    const split = splitPrefix(line);
    if (!split) continue;
    const own = tasks.get(split.task);
    if (own) own.push(split.text);
    else if (tasks.size < MOST_TASKS) tasks.set(split.task, [split.text]);
  }
  return tasks;
}
