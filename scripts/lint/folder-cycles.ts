import path from "node:path";

export interface Import {
  from: string;
  to: string;
}

/** Relative imports and those through `@/`, type-only and dynamic ones too. */
const SPECIFIER = /\b(?:from|import)\s*\(?\s*"((?:@\/|\.\.?(?:\/|(?=")))[^"]*)"/g;
const ENDINGS = ["", ".ts", ".tsx", "/index.ts"];

/** Which of these files import which. `sources` has each file's text by its path. */
export function importsIn(sources: Map<string, string>): Import[] {
  return [...sources].flatMap(([from, text]) =>
    [...text.matchAll(SPECIFIER)].flatMap(([, specifier = ""]) => {
      const base = specifier.startsWith("@/") ? specifier.slice(2) : path.posix.join(from, "..", specifier);
      const to = ENDINGS.map((ending) => base + ending).find((file) => sources.has(file));
      return to ? [{ from, to }] : [];
    }),
  );
}

/** `lib` only holds folders, each of which is a peer of `db` and `cli`. */
const foldersOf = (file: string) =>
  file
    .replace(/^lib\//, "lib:")
    .split("/")
    .slice(0, -1);

/**
 * The two folders that an import joins, taken just below the deepest folder that holds both files. So `a/b/x.ts`
 * importing `c/d/y.ts` joins `a` to `c`, and `a/x.ts` importing `a/b/y.ts` joins `a/*`, its own files, to `a/b`.
 */
function foldersJoinedBy({ from, to }: Import): [string, string] {
  const [source, target] = [foldersOf(from), foldersOf(to)];
  let depth = 0;
  while (depth < source.length && source[depth] === target[depth]) depth += 1;
  const name = (folders: string[]) => [...folders.slice(0, depth), folders[depth] ?? "*"].join("/").replace(":", "/");
  return [name(source), name(target)];
}

/** Cycles among folders, each as the imports that form it. There is none only if the list is empty. */
export function folderCycles(imports: Import[]): Import[][] {
  const edges = new Map<string, Map<string, Import>>();
  for (const one of imports) {
    const [source, target] = foldersJoinedBy(one);
    if (source !== target) edges.set(source, (edges.get(source) ?? new Map()).set(target, one));
  }
  const cycles: Import[][] = [];
  const done = new Set<string>();
  function visit(folder: string, trail: { folder: string; by: Import }[]): void {
    const start = trail.findIndex((step) => step.folder === folder);
    if (start >= 0) cycles.push(trail.slice(start).map(({ by }) => by));
    if (start >= 0 || done.has(folder)) return;
    for (const [next, by] of edges.get(folder) ?? []) visit(next, [...trail, { folder, by }]);
    done.add(folder);
  }
  for (const folder of edges.keys()) visit(folder, []);
  return cycles;
}
