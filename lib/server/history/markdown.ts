import { plainText, revealHidden } from "@/lib/present/agent-text";

/** Anyone's words on one line, unable to make a link, an image, a tag or a heading. */
export const words = (text: string) =>
  plainText(text)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>|~&#@$]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&");

/** Exact text, in a fence longer than any that it holds. */
export function block(text: string): string {
  const shown = revealHidden(text.replaceAll("\r\n", "\n")).join("");
  const longest = (shown.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${shown}\n${fence}`;
}

/** One of Loopwatch's sentences, in which commands and names stand in backticks. */
export function sentence(text: string): string {
  const pieces = plainText(text)
    .replace(/\s+/g, " ")
    .split(/`([^`]+)`/);
  const kept = (piece: string) => piece.replace(/\S(?:.*\S)?/, words);
  return pieces.map((piece, at) => (at % 2 ? `\`${piece}\`` : kept(piece))).join("");
}

type Maybe = string | false | null | undefined;

export const bullets = (items: Maybe[]) => items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");
export const paragraphs = (...parts: Maybe[]) => parts.flatMap((part) => (part ? `${part}\n\n` : [])).join("");
