import { z } from "zod";
import { type Ran, runProgram } from "@/cli/machine/run-program";
import { LoopwatchError } from "@/lib/sdk/errors";
import { type Entry, type ServeConfig, serveConfig } from "./serve-config";

/** The apps for macOS and Windows carry the command, and may not put it on the PATH. */
const IN_APP: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Applications/Tailscale.app/Contents/MacOS/Tailscale",
  win32: "C:\\Program Files\\Tailscale\\tailscale.exe",
};

const status = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string() }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

const SIGNED_OUT = "Tailscale is signed out. Sign in from its app or with `tailscale up`";
const STATES: Record<string, string> = {
  Stopped: "Tailscale is switched off. Connect from its app or with `tailscale up`",
  NeedsLogin: SIGNED_OUT,
  NoState: SIGNED_OUT,
  NeedsMachineAuth: "This machine waits for approval. Approve it at https://login.tailscale.com/admin/machines",
  Starting: "Tailscale is still connecting. Wait a moment",
};
const FAILURES: [RegExp, string][] = [
  [
    /access denied/i,
    "Tailscale does not let this user change what it serves. Allow that with `sudo tailscale set --operator=$USER`",
  ],
  [
    /failed to connect to local|is tailscaled? running/i,
    "Tailscale is not running. Open its app, or run `sudo systemctl start tailscaled`",
  ],
  [/flag provided but not defined/, "This Tailscale is too old. Update it to 1.52 or later"],
];

const needs = (advice: string) => new LoopwatchError("tailscale", `${advice}, then run this again.`);

// Without this variable, the macOS app opens its window when it is not started from a terminal.
const run = (program: string, args: string[]) => runProgram(program, args, { TAILSCALE_BE_CLI: "1" });

function failure(args: string[], { said }: Ran): LoopwatchError {
  const advice = FAILURES.find(([pattern]) => pattern.test(said))?.[1];
  return advice ? needs(advice) : new LoopwatchError("tailscale", `\`tailscale ${args.join(" ")}\` failed: ${said}`);
}

/** This machine's `tailscale` command. It is never told to `funnel` or to `reset`. */
export class Tailscale {
  private constructor(private readonly program: string) {}

  static find(inApp = IN_APP[process.platform]): Tailscale | null {
    const program = ["tailscale", inApp].find((each) => each && !run(each, ["version"]).missing);
    return program ? new Tailscale(program) : null;
  }

  /** This machine's name in the tailnet. Throws what to do, unless Tailscale can serve HTTPS under it. */
  httpsName(): string {
    const { BackendState, Self, CertDomains } = this.read(["status", "--json"], status);
    if (BackendState !== "Running")
      throw needs(STATES[BackendState] ?? `Tailscale is not connected (${BackendState}). Connect it`);
    const name = Self?.DNSName.replace(/\.$/, "");
    // Checked here, since `tailscale serve` would wait for someone to switch them on.
    if (name && CertDomains?.includes(name)) return name;
    throw needs(
      "Your tailnet has HTTPS certificates off, and push needs them. Switch on MagicDNS and HTTPS at https://login.tailscale.com/admin/dns",
    );
  }

  serving(): ServeConfig {
    return this.read(["serve", "status", "--json"], serveConfig.nullable()) ?? {};
  }

  serve({ port, target }: Entry): void {
    this.change(["serve", "--bg", `--https=${port}`, target]);
  }

  /** Without a path, this would also remove what others have mounted on the port since. */
  stopServing({ port }: Entry): void {
    this.change(["serve", `--https=${port}`, "--set-path=/", "off"]);
  }

  private change(args: string[]): void {
    const ran = run(this.program, args);
    if (!ran.ok) throw failure(args, ran);
  }

  private read<T>(args: string[], schema: z.ZodType<T>): T {
    const ran = run(this.program, args);
    try {
      return schema.parse(JSON.parse(ran.stdout));
    } catch {
      throw failure(args, ran);
    }
  }
}
