/** For a test process, so that the runs it starts are the same on a CI service as on a laptop. */
export const OUTSIDE_CI = { GITHUB_ACTIONS: "", GITLAB_CI: "", CIRCLECI: "", BUILDKITE: "", JENKINS_URL: "" };
