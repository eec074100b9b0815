export const withoutCr = (line: string) => (line.endsWith("\r") ? line.slice(0, -1) : line);
