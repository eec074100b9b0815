import { createContext, useContext, useEffect, useRef } from "react";
import { VerbatimText } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { LocalTime } from "@/components/ui/local-time";
import type { Place } from "@/lib/present/line-comments";
import { MAX_COMMENT_LENGTH } from "@/lib/protocol/review-limits";
import type { PastReview, ReviewComment } from "@/lib/protocol/reviews";
import { Path } from "./file-name";

/** A comment of the draft, or of an earlier review. */
export interface ShownComment extends ReviewComment {
  id: string;
  review?: PastReview;
  isOpen?: boolean;
  /** It was made on the snapshot that is shown. */
  isSameTree?: boolean;
}

export interface CommentActions {
  add(path: string, place: Place): void;
  open(id: string): void;
  write(id: string, text: string): void;
  close(): void;
  remove(id: string): void;
}

/** Null where the reader cannot comment. Its value never changes, so that typing renders one comment and not every line. */
export const Commenting = createContext<CommentActions | null>(null);

function Editor({ comment, actions }: { comment: ShownComment; actions: CommentActions }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    opener.current ??= document.activeElement;
    box.current?.focus();
    box.current?.setSelectionRange(MAX_COMMENT_LENGTH, MAX_COMMENT_LENGTH);
  }, []);
  function finish(action: () => void) {
    // The keyboard goes on from the line, and not from the top of the page.
    const line = box.current?.closest("[data-row]")?.querySelector("[data-line]") ?? opener.current;
    if (line instanceof HTMLElement) line.focus({ preventScroll: true });
    action();
  }
  return (
    <>
      <TextArea
        ref={box}
        label={comment.line === undefined ? "Your comment on this file" : `Your comment on line ${comment.line}`}
        rows={2}
        maxLength={MAX_COMMENT_LENGTH}
        value={comment.text}
        onChange={({ target }) => actions.write(comment.id, target.value)}
        onKeyDown={({ key, metaKey, ctrlKey, nativeEvent }) => {
          if (nativeEvent.isComposing) return;
          if (key !== "Escape" && !(key === "Enter" && (metaKey || ctrlKey))) return;
          nativeEvent.preventDefault();
          finish(actions.close);
        }}
      />
      <div className="mt-2 flex justify-between gap-3">
        <Button variant="quiet" onClick={() => finish(() => actions.remove(comment.id))}>
          Delete
        </Button>
        <Button onClick={() => finish(actions.close)}>Done</Button>
      </div>
    </>
  );
}

/** `apart`: it does not stand under its line, so it says which line that was. */
export function Comment({ comment, apart }: { comment: ShownComment; apart?: "line" | "file" }) {
  const actions = useContext(Commenting);
  const { id, path, line, quote, text, review, isOpen } = comment;
  const words = <span className="block whitespace-pre-wrap">{text}</span>;
  const origin = apart && (apart === "file" || line !== undefined) && (
    <p className="mb-1 text-muted text-sm">
      {apart === "file" && (
        <>
          <Path>{path}</Path>{" "}
        </>
      )}
      {line !== undefined && `Line ${line}, which is not in this diff${quote ? ":" : "."}`}
      {quote && (
        <code
          dir="ltr"
          className="line-clamp-3 whitespace-pre-wrap border-edge border-l-2 pl-2 font-mono text-[0.8125rem]"
        >
          <VerbatimText>{quote.trim()}</VerbatimText>
        </code>
      )}
    </p>
  );
  return (
    <div className={`px-4 py-2.5 font-sans text-base ${review ? "bg-well" : "bg-ask-soft"}`}>
      {origin}
      {review ? (
        <>
          <p className="text-muted text-sm">
            <span className="font-semibold">{review.mine ? "You" : review.by}</span> · <LocalTime at={review.at} />
          </p>
          {words}
        </>
      ) : isOpen && actions ? (
        <Editor comment={comment} actions={actions} />
      ) : (
        <button
          type="button"
          disabled={!actions}
          className="min-h-11 w-full text-left"
          onClick={() => actions?.open(id)}
        >
          <span className="flex justify-between text-ask text-sm">
            <span className="font-semibold">Your comment</span> {actions && <span>Edit</span>}
          </span>{" "}
          {words}
        </button>
      )}
    </div>
  );
}
