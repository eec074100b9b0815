/** What screens, commands and the server know of a harness. It holds no Node code, so that any bundle can import it. */
export type Manifest = ImportedHarness | ConnectableHarness;

interface Named {
  /** The name of its folder, and the `harness` of its runs. */
  name: string;
  label: string;
  /** Its folder has a `transcript.ts` and `fixtures.ts`, so `loopwatch import` reads its files. */
  imports: boolean;
}

interface ImportedHarness extends Named {
  connects: false;
}

export interface ConnectableHarness extends Named {
  /** Its folder has a `hooks.ts` and a `setup.ts`, so `loopwatch connect` takes its name. */
  connects: true;
  /** For a row of choices on a phone, where `label` is too long. */
  shortLabel?: string;
  /** What the Connect page tells the person to do next. */
  afterConnecting: string;
  /** `import --local` reads the folders that its set-up gives as `historyFolders`. */
  localHistory?: true;
  /** The help of `connect --gate`, for a harness whose own prompts no hook can answer. */
  gateHelp?: string;
  /** Its own prompt stays usable while a hook waits, so waiting locks nobody out. */
  showsPrompt: boolean;
  /** Its hooks are not told in which folder a command starts. */
  hidesWorkdir?: boolean;
  /** How a turn that has ended is begun again: by a hook that the harness leaves running, or by this command. */
  wake: "hook" | "never" | ((session: string, text: string) => string[]);
  /** The hook that it leaves running wakes it by writing the message to standard error and exiting with this code. */
  wakeExitCode?: number;
  /** Its folder has a `resume.ts`, so `loopwatch resume` continues a conversation whose process has ended. */
  resumes?: true;
  /** How often in a row it lets a hook continue a turn. */
  mostContinuations?: number;
  /** It reports a conversation's cost only when its process ends. */
  costAtExit?: true;
  /** For the receipt of a stop, where it is less than a clean halt. */
  stopNote?: string;
  /** The variable that gives its tools the session's id. */
  sessionVariable?: string;
  /** A variable that it sets for its tools without naming the session, which is then found by process id. */
  markerVariable?: string;
}
