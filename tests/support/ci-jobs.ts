import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const HEAD = "3f2a9c1d4b5e6f708192a3b4c5d6e7f801234567";
const MERGE = "99aa88bb77cc66dd55ee44ff33001122aabbccdd";
const GITHUB = "https://git.example.com/acme/shop";
const GITLAB = "https://gitlab.example.com/acme/web/shop";

/** The variables of jobs on each service, and what is read from them. GitHub's events are written into the folder. */
export function ciJobs(folder: string): Record<string, { env: Record<string, string>; job?: Record<string, string> }> {
  function event(name: string, content: object) {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return join(folder, name);
  }
  const actions = {
    GITHUB_ACTIONS: "true",
    GITHUB_SERVER_URL: "https://git.example.com",
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_RUN_ID: "77",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_SHA: HEAD,
    GITHUB_REF: "refs/heads/main",
    GITHUB_HEAD_REF: "",
    GITHUB_ACTOR: "octocat",
  };
  const built = { repo: "shop", branch: "main", commit: HEAD };
  const pushed = {
    ...built,
    jobUrl: `${GITHUB}/actions/runs/77`,
    commitUrl: `${GITHUB}/commit/${HEAD}`,
    startedBy: "octocat",
  };
  const pulled = { ...pushed, pullRequestUrl: `${GITHUB}/pull/12` };
  return {
    "a laptop": { env: { CI: "true", JENKINS_URL: "https://ci.example.com/", GITHUB_SHA: HEAD } },
    "GitHub, a push": { env: actions, job: pushed },
    "GitHub, a pull request": {
      env: {
        ...actions,
        GITHUB_SHA: MERGE,
        GITHUB_REF: "refs/pull/12/merge",
        GITHUB_EVENT_PATH: event("pull.json", {
          pull_request: { html_url: `${GITHUB}/pull/12`, head: { sha: HEAD, ref: "tax" } },
        }),
      },
      job: { ...pulled, branch: "tax" },
    },
    "GitHub, a comment on a pull request": {
      env: {
        ...actions,
        GITHUB_EVENT_PATH: event("comment.json", { issue: { pull_request: { html_url: `${GITHUB}/pull/12` } } }),
      },
      job: pulled,
    },
    "GitHub, run again in a container without the event": {
      env: {
        ...actions,
        GITHUB_REF: "refs/pull/12/merge",
        GITHUB_HEAD_REF: "tax",
        GITHUB_EVENT_PATH: join(folder, "missing.json"),
        GITHUB_RUN_ATTEMPT: "2",
        GITHUB_TRIGGERING_ACTOR: "hubot",
      },
      job: { ...pulled, branch: "tax", jobUrl: `${GITHUB}/actions/runs/77/attempts/2`, startedBy: "hubot" },
    },
    "GitLab, a trial merge": {
      env: {
        GITLAB_CI: "true",
        CI_PROJECT_URL: GITLAB,
        CI_JOB_URL: `${GITLAB}/-/jobs/5`,
        CI_COMMIT_SHA: MERGE,
        CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: HEAD,
        CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "main",
        CI_MERGE_REQUEST_IID: "4",
        GITLAB_USER_LOGIN: "tanuki",
      },
      job: {
        ...built,
        jobUrl: `${GITLAB}/-/jobs/5`,
        commitUrl: `${GITLAB}/-/commit/${HEAD}`,
        pullRequestUrl: `${GITLAB}/-/merge_requests/4`,
        startedBy: "tanuki",
      },
    },
    CircleCI: {
      env: {
        CIRCLECI: "true",
        CIRCLE_BUILD_URL: "https://circleci.com/gh/acme/shop/9",
        CIRCLE_REPOSITORY_URL: "git@github.com:acme/shop.git",
        CIRCLE_SHA1: HEAD,
        CIRCLE_BRANCH: "main",
        CIRCLE_PULL_REQUEST: "https://github.com/acme/shop/pull/12",
        CIRCLE_USERNAME: "octocat",
      },
      job: {
        ...built,
        jobUrl: "https://circleci.com/gh/acme/shop/9",
        commitUrl: `https://github.com/acme/shop/commit/${HEAD}`,
        pullRequestUrl: "https://github.com/acme/shop/pull/12",
        startedBy: "octocat",
      },
    },
    "Buildkite, with a password in its remote": {
      env: {
        BUILDKITE: "true",
        BUILDKITE_BUILD_URL: "https://buildkite.com/acme/shop/builds/3",
        BUILDKITE_JOB_ID: "0191",
        BUILDKITE_REPO: "https://ci:hunter2@gitlab.example.com/acme/web/shop.git",
        BUILDKITE_COMMIT: HEAD,
        BUILDKITE_BRANCH: "main",
        BUILDKITE_PULL_REQUEST: "4",
        BUILDKITE_BUILD_CREATOR: "Tanuki",
      },
      job: {
        ...built,
        jobUrl: "https://buildkite.com/acme/shop/builds/3#0191",
        commitUrl: `${GITLAB}/-/commit/${HEAD}`,
        pullRequestUrl: `${GITLAB}/-/merge_requests/4`,
        startedBy: "Tanuki",
      },
    },
    "Buildkite, with no commit or pull request": {
      env: {
        BUILDKITE: "true",
        BUILDKITE_REPO: "ssh://git@github.com:22/acme/shop.git",
        BUILDKITE_COMMIT: "HEAD",
        BUILDKITE_PULL_REQUEST: "false",
      },
      job: { repo: "shop" },
    },
    "Jenkins, with an unknown host and a link that is not for the web": {
      env: {
        JENKINS_URL: "https://ci.example.com/",
        BUILD_URL: "https://ci.example.com/job/shop/8/",
        GIT_URL: "git@code.example.com:acme/shop.git",
        GIT_COMMIT: HEAD,
        GIT_BRANCH: "origin/main",
        CHANGE_URL: "ssh://code.example.com/12",
        BUILD_USER: "Butler",
      },
      job: { ...built, jobUrl: "https://ci.example.com/job/shop/8/", startedBy: "Butler" },
    },
  };
}
