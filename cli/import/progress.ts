import { printMessage } from "@/cli/terminal/output";
import { plural } from "@/lib/text/format";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

/** One line on a terminal that shows how far the import is. Elsewhere it shows nothing. */
export class Progress {
  private file = 0;
  private before = 0;
  private read = 0;
  private drawnAt = 0;
  private readonly total: number;

  constructor(
    private readonly sizes: number[],
    private readonly terminal: Pick<NodeJS.WriteStream, "isTTY" | "write"> = process.stderr,
  ) {
    this.total = sizes.reduce((sum, size) => sum + size, 0);
  }

  advance(bytes: number): void {
    this.read += bytes;
    if (!this.terminal.isTTY || Date.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = Date.now();
    const percent = Math.min(100, Math.floor((100 * (this.before + this.read)) / this.total));
    this.terminal.write(
      `${CLEAR_LINE}Importing: ${percent}%, ${this.file + 1} of ${plural(this.sizes.length, "file")}`,
    );
  }

  nextFile(): void {
    this.before += this.sizes[this.file++] ?? 0;
    this.read = 0;
  }

  clear(): void {
    if (this.drawnAt) this.terminal.write(CLEAR_LINE);
    this.drawnAt = 0;
  }

  printMessage(line: string): void {
    this.clear();
    printMessage(line);
  }
}
