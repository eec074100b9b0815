import type { ReviewComment } from "@/lib/protocol/reviews";

function commentText({ path, line, side, quote, text }: ReviewComment): string {
  const place = line === undefined ? path : side === "old" ? `${path}, removed line ${line}` : `${path}:${line}`;
  return [place, quote?.trim() && `> ${quote.trim()}`, text.trim()].filter(Boolean).join("\n");
}

/** What the agent reads when its work is sent back. */
export function sendBackText(note: string | null, comments: ReviewComment[]): string {
  const opening = "I have reviewed your work and am sending it back. Deal with each point, then say what you changed.";
  return [opening, note, ...comments.map(commentText)].filter(Boolean).join("\n\n");
}
