import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { sleep } from "@/lib/sdk/retry";

type Process = { pid: number; parent: number; group: number; state: string };

const GRACE_MS = 5000;
const FOLLOW_MS = 1000;

function fromProc(): Process[] {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "utf8");
      const [state = "", parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return { pid: Number(name), parent: Number(parent), group: Number(group), state };
    } catch {
      return []; // It ended while the list was read.
    }
  });
}

function fromPs(): Process[] {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,state="], { encoding: "utf8" });
  return table.split("\n").map((row) => {
    const [pid, parent, group, state = ""] = row.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), state };
  });
}

/** A child and all that it started. A process group alone would miss the tools that agents start in groups of their own. */
export class ProcessTree {
  /** Kept between scans, because a process whose parent has ended gets another parent. */
  #members: Set<number>;

  constructor(private readonly root: number) {
    this.#members = new Set([root]);
  }

  /** A terminal's Ctrl-C ends the child before this process can look, so its children must be known beforehand. */
  follow(): () => void {
    const timer = setInterval(() => this.#living(), FOLLOW_MS).unref();
    return () => clearInterval(timer);
  }

  signal(signal: NodeJS.Signals): void {
    for (const pid of this.#living()) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended, or belongs to another user.
      }
    }
  }

  /** Asks them to end, and kills those that have not after 5 s. With no signal, they have already been asked. */
  async end(first: NodeJS.Signals | null): Promise<void> {
    if (process.platform === "win32") return this.#endOnWindows();
    if (first) this.signal(first);
    // A paused process cannot act on a signal.
    this.signal("SIGCONT");
    const deadline = Date.now() + GRACE_MS;
    let asked = first === "SIGTERM";
    while (this.#living().size > 0 && Date.now() < deadline) {
      // A shell's background jobs ignore SIGINT.
      if (!asked && (!this.#members.has(this.root) || deadline - Date.now() < GRACE_MS / 2)) {
        this.signal("SIGTERM");
        asked = true;
      }
      await sleep(50);
    }
    this.signal("SIGKILL");
  }

  #living(): Set<number> {
    let all: Process[];
    try {
      all = (process.platform === "linux" ? fromProc() : fromPs()).filter(({ state }) => !state.startsWith("Z"));
    } catch {
      return this.#members;
    }
    const known = all.filter(({ pid, group }) => this.#members.has(pid) || group === this.root);
    this.#members = new Set(known.map(({ pid }) => pid));
    // A Set's loop also visits what is added during it.
    for (const member of this.#members) for (const one of all) if (one.parent === member) this.#members.add(one.pid);
    return this.#members;
  }

  #endOnWindows(): void {
    try {
      execFileSync("taskkill", ["/pid", String(this.root), "/t", "/f"], { stdio: "ignore", windowsHide: true });
    } catch {
      // It has already ended.
    }
  }
}
