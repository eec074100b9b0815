import { resolve } from "node:path";
import type { PushPreview } from "@/lib/protocol/changes";
import { clip } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { uncommitted } from "./capture";
import { describeChanges } from "./changes";
import { currentBranch, type Git, linesOf, resolveName, TIMEOUT_MS, toText, withGit } from "./git";
import { emptyTree } from "./trees";

const MOST_COMMITS = 50;
const TAKES_VALUE = ["-o", "--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules"];

type Push = { folder: string; flags: string[]; remote?: string; refspecs: string[]; hasSettings: boolean };

/** Attach `patch`, and give the attachment's id as the preview's `patch`. */
export type PreviewedPush = { preview: PushPreview; patch: string | null };

function parsePush(cwd: string, argv: string[]): Push | null {
  const words = argv.slice(1);
  let [folder, hasSettings] = [cwd, false];
  for (let word = words.shift(); word !== "push"; word = words.shift()) {
    if (word === "-C") folder = resolve(folder, words.shift() ?? "");
    else if (word === "-c") hasSettings = words.shift() !== undefined;
    else if (!word?.startsWith("-") || /^--(?:git-dir|work-tree|namespace)/.test(word)) return null;
  }
  const [flags, operands]: [string[], string[]] = [[], []];
  let repo: string | undefined;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [name = "", inline] = word.split("=");
    const value = TAKES_VALUE.includes(word) ? words.shift() : inline;
    if (name === "--repo") repo = value;
    else if (/^-[a-z]{2,}$/.test(word)) flags.push(...[...word.slice(1)].map((letter) => `-${letter}`));
    else if (word.startsWith("-")) flags.push(name);
    else operands.push(word);
  }
  return { folder, flags, remote: operands[0] ?? repo, refspecs: operands.slice(1), hasSettings };
}

const setting = async (git: Git, name: string) =>
  toText(await git(["config", "--get", name], { mayFail: true })).trim();

async function destinationOf(git: Git, push: Push) {
  const current = await currentBranch(git);
  const remote =
    push.remote ||
    (await setting(git, `branch.${current}.pushRemote`)) ||
    (await setting(git, "remote.pushDefault")) ||
    (await setting(git, `branch.${current}.remote`)) ||
    "origin";
  const [source = "", named] = (push.refspecs[0] ?? "HEAD").replace(/^\+/, "").split(":");
  const local = source === "HEAD" || source === "@" ? current : source;
  const mode = await setting(git, "push.default");
  const upstream = /^(?:upstream|tracking)$/.test(mode) && (await setting(git, `branch.${local}.merge`));
  const isConfigured = mode === "matching" || (await setting(git, `remote.${remote}.push`)) !== "";
  return { remote, source, isConfigured, branch: (named || upstream || local).replace(/^refs\/heads\//, "") };
}

async function preview(git: Git, push: Push): Promise<PreviewedPush | null> {
  const has = (...names: string[]) => names.some((name) => push.flags.includes(name));
  const { remote, source, branch, isConfigured } = await destinationOf(git, push);
  const isNamed = (await setting(git, `remote.${remote}.url`)) !== "";
  const known = isNamed ? await resolveName(git, `refs/remotes/${remote}/${branch}`) : "";
  const count = async (...range: string[]) => Number(await git(["rev-list", "--count", ...range, "--"]));
  // A remote that is given as a URL may hold a password.
  const target = { remote: remote.replace(/\/\/[^/]*@/, "//"), branch: branch || undefined };
  if (has("-d", "--delete") || (source === "" && branch))
    return { preview: { ...target, commits: [], caveat: `It deletes ${branch} from the remote.` }, patch: null };
  const tip = await resolveName(git, `${source}^{commit}`);
  if (!tip) return null;

  const range = known ? [tip, `^${known}`] : [tip, "--not", isNamed ? `--remotes=${remote}` : "--remotes"];
  const log = await git(["log", `-${MOST_COMMITS}`, "--format=%H %s", ...range, "--"]);
  const commits = linesOf(toText(log)).map((line) => {
    const [id = "", ...subject] = line.split(" ");
    return { id, subject: clip(maskSecrets(subject.join(" ")), 200) };
  });
  const edges = linesOf(await git(["rev-list", "--boundary", ...range, "--"])).filter((line) => line.startsWith("-"));
  const shared = known ? [known] : edges.map((line) => line.slice(1));
  const common = shared.length > 0 && (await git(["merge-base", tip, ...shared], { mayFail: true })).trim();
  const behind = known ? await count(known, `^${tip}`) : 0;
  const isForced = has("-f", "--force", "--force-with-lease", "--mirror") || push.refspecs[0]?.startsWith("+");
  const left = await uncommitted(git);
  // A forced push replaces the remote's files, so what it takes away is among its changes.
  const from = isForced && known ? known : common || (commits.length > 0 ? await emptyTree(git) : tip);
  const { patch, ...changes } = await describeChanges(git, from, tip);
  const caveats = [
    has("--all", "--branches", "--mirror") && "It pushes every branch, and only the current one is shown.",
    has("--mirror", "--prune") && "It may delete branches from the remote.",
    has("--tags", "--follow-tags") && "It pushes tags, which are not shown.",
    push.refspecs.length > 1 && `It also pushes ${push.refspecs.slice(1).join(", ")}, which is not shown.`,
    (push.hasSettings || (isConfigured && push.refspecs.length === 0)) && "Git's settings may make it push more.",
    !isNamed && "This machine does not know what that remote already has.",
    behind > 0 && !isForced && "The remote has commits that this branch lacks, so git will refuse the push.",
  ].filter(Boolean);
  const result: PushPreview = {
    ...{ ...target, commits, commitCount: await count(...range), ...changes },
    ...(isForced && behind > 0 && { discards: behind }),
    ...(left.length > 0 && { uncommitted: left.length }),
    ...(caveats.length > 0 && { caveat: caveats.join(" ") }),
  };
  return { preview: result, patch };
}

/**
 * What a `git push` would send, going by the remote's branches as they were last fetched. `argv` is the words of that
 * one command, from `git` on. Null if it is no push, or git cannot say. It never throws, and never uses the network.
 */
export async function previewPush(cwd: string, argv: string[], timeoutMs = TIMEOUT_MS): Promise<PreviewedPush | null> {
  const push = parsePush(cwd, argv);
  return push && withGit(push.folder, timeoutMs, (git) => preview(git, push)).catch(() => null);
}
