import path from "node:path";

/** Each file's text, by its path. */
type Sources = Map<string, string>;

const GLOBAL_FILE = "lib/server/context/current.ts";
const CLOCK_FILE = "lib/server/platform/clock.ts";

/**
 * Any other table holds a project's data. A token is listed only to its person and to owners, and the words of an audit
 * entry are in `auditDetails`.
 */
const INSTALLATION_TABLES =
  "settings people sessions pairings tokens links invitations signInAttempts destinations auditEntries keyedWrites prices";
/** These work on what `lockRun` or `writeRuns` has scoped and locked, or on the whole database for its operator. */
const UNSCOPED_FOLDERS = ["lib/server/runs/log/", "lib/server/backup/"];

function tablesIn(sources: Sources): string[] {
  const schema = [...sources].filter(([file]) => file.startsWith("db/schema/"));
  return schema.flatMap(([, text]) =>
    [...text.matchAll(/const (\w+) = loopwatch\.table/g)].map(([, name = ""]) => name),
  );
}

const matching = (sources: Sources, pattern: RegExp) =>
  [...sources].filter(([, text]) => pattern.test(text)).map(([file]) => file);

function ambientState(sources: Sources): string[] {
  const globals = matching(sources, /\bglobalThis\b|\bglobal(\.\w| as )/).filter((file) => file !== GLOBAL_FILE);
  // The backup commands run outside the server, and go by the dates of files.
  const clocks = matching(sources, /\bDate\.now\(\)|new Date\(\)/).filter(
    (file) => /^(app|lib\/server)\//.test(file) && file !== CLOCK_FILE && !file.startsWith("lib/server/backup/"),
  );
  return [
    ...globals.map((file) => `${file} uses globalThis. Keep it on the context, with serverState.`),
    ...clocks.map((file) => `${file} reads the machine's clock. Use ctx.clock.`),
  ];
}

function sharedWriters(sources: Sources): string[] {
  return tablesIn(sources).flatMap((table) => {
    const writes = new RegExp(
      `\\.(insert|update|delete)\\(${table}\\)|(insert into|update|delete from) \\$\\{${table}\\}`,
      "i",
    );
    const folders = new Set(matching(sources, writes).map((file) => path.posix.dirname(file)));
    return folders.size > 1
      ? [`The table ${table} is written by ${[...folders].join(" and ")}. Let one folder do it.`]
      : [];
  });
}

function unscopedQueries(sources: Sources): string[] {
  const tables = tablesIn(sources).filter((table) => !INSTALLATION_TABLES.split(" ").includes(table));
  const names = `(${tables.join("|")})`;
  // Each `from` or `$count` of Drizzle's needs a condition. A join, or raw SQL, may share one with the rest of its query.
  const selects = new RegExp(`(\\.from|\\$count)\\(${names}\\b`, "g");
  const joins = new RegExp(`Join\\(${names}\\b|(?<!delete )\\b(from|join) \\$\\{${names}\\}`, "i");
  // Code that has neither a context nor a database only builds part of another function's query.
  const isForCaller = (code: string) => /\b(db|Context|Tx)\b/.test(code) && !/\bServerContext\b|<Server>/.test(code);
  const isUnscoped = (code: string) =>
    isForCaller(code) &&
    (code.match(/InScope\(/g)?.length ?? 0) < (code.match(selects)?.length ?? Number(joins.test(code)));
  const inServer = [...sources].filter(
    ([file]) => file.startsWith("lib/server/") && !UNSCOPED_FOLDERS.some((folder) => file.startsWith(folder)),
  );
  return inServer.flatMap(([file, text]) =>
    text
      .split(/^(?=export |async function|function|const )/m)
      .filter(isUnscoped)
      .map(
        (code) =>
          `${file}: ${/(?:function\*?|const) (\w+)/.exec(code)?.[1]} reads a project's data for a caller. Add a condition from lib/server/context/scope.ts, or take a ServerContext.`,
      ),
  );
}

export const serverFaults = (sources: Sources) => [
  ...ambientState(sources),
  ...sharedWriters(sources),
  ...unscopedQueries(sources),
];
