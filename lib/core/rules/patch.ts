const FILE_HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/s;
const MARKER = /^\*\*\* (?:Begin Patch|End Patch|End of File)$/;

/** Every file that an `apply_patch` patch touches. Null if a line might be a header that is not known here. */
export function pathsOfPatch(patch: string): string[] | null {
  const lines = patch.trim().split("\n");
  if (lines[0] !== "*** Begin Patch" || lines.at(-1) !== "*** End Patch") return null;
  const paths: string[] = [];
  for (const line of lines) {
    const path = FILE_HEADER.exec(line)?.[1];
    if (path) paths.push(path);
    // Harnesses differ on whether an indented header is one.
    else if (line.includes("***") && !MARKER.test(line) && !/^[+-][^\r]*$/.test(line)) return null;
  }
  return paths;
}
