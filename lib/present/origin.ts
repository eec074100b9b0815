import type { Run } from "@/lib/protocol/runs";

/** The links to where a run came from, each labelled with the number or commit that its address ends in. */
export function originLinks({ pullRequestUrl, commitUrl, jobUrl }: Run) {
  const number = /\/(\d+)\/?$/.exec(pullRequestUrl ?? "")?.[1];
  const isMergeRequest = pullRequestUrl?.includes("/merge_requests/");
  return [
    {
      name: isMergeRequest ? "Merge request" : "Pull request",
      url: pullRequestUrl,
      label: number && `${isMergeRequest ? "!" : "#"}${number}`,
    },
    { name: "Commit", url: commitUrl, label: /\/([0-9a-f]{7})[0-9a-f]*$/.exec(commitUrl ?? "")?.[1] },
    { name: "Job", url: jobUrl, label: undefined },
  ].flatMap(({ url, ...link }) => (url ? { ...link, url } : []));
}
