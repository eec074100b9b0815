// What a CI service's variables say of the job that this process runs in. public/loopwatch.py does the same.
import { readFileSync } from "node:fs";
import type { CiJob } from "../protocol/events";
import { isObject } from "../values/json";

type Variables = Record<string, string | undefined>;

/** Without a user name or password. Undefined unless it is an http or https address. */
function webUrl(text: string | undefined): string | undefined {
  const [, scheme, rest] = /^(https?:\/\/)(?:[^/]*@)?([^\s/]\S*)$/i.exec(text ?? "") ?? [];
  return scheme && scheme + rest;
}

function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce((at, key) => (isObject(at) ? at[key] : undefined), value);
  return typeof found === "string" ? found : undefined;
}

const sha = (text: string | undefined) => (text && /^[0-9a-f]{7,64}$/i.test(text) ? text : undefined);
const repositoryName = (path: string | undefined) => /([^/:@]+?)(?:\.git)?\/?$/.exec(path ?? "")?.[1];

/** The paths of a commit and of a pull request, by a word in the host's name. */
const FORGES = [
  { word: "github", commit: "commit", pull: "pull" },
  { word: "gitlab", commit: "-/commit", pull: "-/merge_requests" },
  { word: "bitbucket.org", commit: "commits", pull: "pull-requests" },
];

/** For a service that gives only the address that it clones from. An unknown host gets no link. */
function fromRemote(remote: string | undefined, commit: string | undefined, pull?: string): CiJob {
  const [, site, sshHost, path] =
    /^(?:(https?:\/\/[^/]+)\/|(?:ssh:\/\/)?[^@/]+@([^:/]+)(?::\d+\/|[:/]))(.+?)(?:\.git)?\/?$/.exec(remote ?? "") ?? [];
  const origin = webUrl(site ?? (sshHost && `https://${sshHost}`));
  const forge = FORGES.find(({ word }) => origin?.includes(word));
  return {
    repo: repositoryName(remote),
    commit,
    commitUrl: forge && commit && `${origin}/${path}/${forge.commit}/${commit}`,
    pullRequestUrl: forge && /^\d+$/.test(pull ?? "") ? `${origin}/${path}/${forge.pull}/${pull}` : undefined,
  };
}

function readEvent(path: string | undefined): unknown {
  try {
    return JSON.parse(readFileSync(path ?? "", "utf8"));
  } catch {
    // A container may have the variables without the file.
    return undefined;
  }
}

/** All that `gitHubActions` reads. */
export const GITHUB_VARIABLES = [
  "ACTIONS",
  "SERVER_URL",
  "REPOSITORY",
  "RUN_ID",
  "RUN_ATTEMPT",
  "SHA",
  "REF",
  "HEAD_REF",
  "EVENT_PATH",
  "ACTOR",
  "TRIGGERING_ACTOR",
].map((name) => `GITHUB_${name}`);

function gitHubActions(env: Variables): CiJob {
  const home = env.GITHUB_REPOSITORY && `${env.GITHUB_SERVER_URL || "https://github.com"}/${env.GITHUB_REPOSITORY}`;
  const event = readEvent(env.GITHUB_EVENT_PATH);
  // For a pull request, GITHUB_SHA is a merge commit that is on no branch.
  const commit = sha(textAt(event, "pull_request", "head", "sha")) ?? sha(env.GITHUB_SHA);
  const pull = /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? "")?.[1];
  const attempt = env.GITHUB_RUN_ATTEMPT && env.GITHUB_RUN_ATTEMPT !== "1" ? `/attempts/${env.GITHUB_RUN_ATTEMPT}` : "";
  return {
    jobUrl: home && env.GITHUB_RUN_ID && `${home}/actions/runs/${env.GITHUB_RUN_ID}${attempt}`,
    commitUrl: home && commit && `${home}/commit/${commit}`,
    pullRequestUrl:
      textAt(event, "pull_request", "html_url") ??
      textAt(event, "issue", "pull_request", "html_url") ??
      (home && pull && `${home}/pull/${pull}`),
    startedBy: env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR,
    repo: repositoryName(env.GITHUB_REPOSITORY),
    branch:
      env.GITHUB_HEAD_REF ||
      textAt(event, "pull_request", "head", "ref") ||
      /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? "")?.[1],
    commit,
  };
}

function gitLabCi(env: Variables): CiJob {
  // The first is set only where CI_COMMIT_SHA is the result of a trial merge.
  const commit = sha(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) ?? sha(env.CI_COMMIT_SHA);
  const target = env.CI_MERGE_REQUEST_PROJECT_URL || env.CI_PROJECT_URL;
  return {
    jobUrl: env.CI_JOB_URL,
    commitUrl: env.CI_PROJECT_URL && commit && `${env.CI_PROJECT_URL}/-/commit/${commit}`,
    pullRequestUrl: target && env.CI_MERGE_REQUEST_IID && `${target}/-/merge_requests/${env.CI_MERGE_REQUEST_IID}`,
    startedBy: env.GITLAB_USER_LOGIN || env.GITLAB_USER_NAME,
    repo: repositoryName(env.CI_PROJECT_URL),
    branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_BRANCH,
    commit,
  };
}

const circleCi = (env: Variables): CiJob => ({
  ...fromRemote(env.CIRCLE_REPOSITORY_URL, sha(env.CIRCLE_SHA1)),
  jobUrl: env.CIRCLE_BUILD_URL,
  pullRequestUrl: env.CIRCLE_PULL_REQUEST,
  startedBy: env.CIRCLE_USERNAME,
  branch: env.CIRCLE_BRANCH,
});

const buildkite = (env: Variables): CiJob => ({
  ...fromRemote(env.BUILDKITE_REPO, sha(env.BUILDKITE_COMMIT), env.BUILDKITE_PULL_REQUEST),
  jobUrl: env.BUILDKITE_BUILD_URL && [env.BUILDKITE_BUILD_URL, env.BUILDKITE_JOB_ID].filter(Boolean).join("#"),
  startedBy: env.BUILDKITE_BUILD_CREATOR,
  branch: env.BUILDKITE_BRANCH,
});

const jenkins = (env: Variables): CiJob => ({
  ...fromRemote(env.GIT_URL, sha(env.GIT_COMMIT)),
  jobUrl: env.BUILD_URL,
  pullRequestUrl: env.CHANGE_URL,
  // From the plugin Build User Vars. Jenkins itself does not say.
  startedBy: env.BUILD_USER,
  branch: env.CHANGE_BRANCH || env.BRANCH_NAME || env.GIT_BRANCH?.replace(/^origin\//, ""),
});

function readJob(env: Variables): CiJob {
  if (env.GITHUB_ACTIONS === "true") return gitHubActions(env);
  if (env.GITLAB_CI === "true") return gitLabCi(env);
  if (env.CIRCLECI === "true") return circleCi(env);
  if (env.BUILDKITE === "true") return buildkite(env);
  // People also set JENKINS_URL on their own machines, for its command line.
  return env.JENKINS_URL && env.BUILD_URL ? jenkins(env) : {};
}

/** Undefined outside CI. It starts no program and never throws. */
export function currentCiJob(env: Variables = process.env): CiJob | undefined {
  const known = Object.entries(readJob(env))
    .map(([field, value]) => [field, field.endsWith("Url") ? webUrl(value) : value])
    .filter(([, value]) => value);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}
