import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useContext,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { VerbatimText } from "@/components/agent-text/text";
import { keyedByIndex } from "@/components/ui/keyed";
import { type DiffRow, type Piece, piecesOf } from "@/lib/present/diff-rows";
import { placeOf } from "@/lib/present/line-comments";
import { Comment, Commenting, type ShownComment } from "./comments";

/** Lines are drawn in blocks of this many, each when it comes near the screen. */
const BLOCK_ROWS = 50;
const NEAR = "1500px 0px";
/** For guessing the height of a block that is not drawn yet. They follow the classes of `Line`. */
const [ROW_PX, CHAR_PX, GUTTER_PX] = [24, 7.6, 60];

const LOOKS = {
  added: { sign: "+", said: "Added line", row: "bg-good-soft", word: "bg-good/25" },
  removed: { sign: "−", said: "Removed line", row: "bg-bad-soft", word: "bg-bad/25" },
  context: { sign: "", said: "Line", row: "", word: "" },
};

function Tag({ children }: { children: string }) {
  return (
    <span className="ml-1.5 inline-block select-none rounded bg-warn-soft px-1 font-sans text-warn">{children}</span>
  );
}

interface LineProps {
  path: string;
  row: DiffRow;
  comments?: ShownComment[];
}

const Line = memo(function Line({ path, row, comments }: LineProps) {
  const actions = useContext(Commenting);
  const look = LOOKS[row.kind];
  const number = row.newLine ?? row.oldLine;
  const word = ({ text, changed }: Piece) => {
    const shown = <VerbatimText>{text}</VerbatimText>;
    return changed ? <mark className={`rounded-xs font-semibold text-ink ${look.word}`}>{shown}</mark> : shown;
  };
  function comment() {
    const own = comments?.find(({ review }) => !review);
    if (own) actions?.open(own.id);
    else actions?.add(path, placeOf(row));
  }
  // Not a <button>, whose text cannot be selected. One line of each file is a tab stop, and the arrows reach the others.
  const asButton = actions && {
    role: "button",
    tabIndex: row.index === 0 ? 0 : -1,
    onClick: () => getSelection()?.isCollapsed !== false && comment(),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      comment();
    },
  };
  return (
    <div data-row>
      {row.gap !== undefined && (
        <p className="truncate bg-well px-4 text-muted">
          ⋯ <VerbatimText>{row.gap}</VerbatimText>
        </p>
      )}
      <div
        data-line={row.index}
        className={`flex pr-2 -outline-offset-2 ${look.row} ${actions ? "cursor-pointer" : ""}`}
        {...asButton}
      >
        <span className="min-w-9 shrink-0 select-none whitespace-nowrap pl-1 text-right text-muted">
          <span className="sr-only">{look.said} </span>
          {number}
        </span>{" "}
        <span aria-hidden className="w-4 shrink-0 select-none text-center">
          {look.sign}
        </span>
        <span className="min-w-0 whitespace-pre-wrap">
          {keyedByIndex(piecesOf(row).map(word))}
          {row.showsCrlf && <Tag>CRLF</Tag>}
          {row.noNewline && row.kind !== "context" && <Tag>no newline at end</Tag>}
        </span>
      </div>
      {comments?.map((one) => (
        <Comment key={one.id} comment={one} />
      ))}
    </div>
  );
});

/** Holds the place of its lines until they come near the screen. Off the screen again, the browser skips them. */
function Block({ rows, eager, draw }: { rows: DiffRow[]; eager: boolean; draw: (row: DiffRow) => ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<"waiting" | "near" | "eager">("waiting");
  if (eager && state === "waiting") setState("eager");
  const isDrawn = state !== "waiting";
  useLayoutEffect(() => {
    const element = box.current;

    if (!element || isDrawn) return;
    // From the window's width, since measuring each block would lay the page out once for each.
    const columns = Math.max(20, (Math.min(innerWidth, 900) - 34 - GUTTER_PX) / CHAR_PX);
    const height = rows.reduce((sum, { text }) => sum + ROW_PX * Math.ceil((text.length || 1) / columns), 0);
    // Set from script, as the content security policy allows no `style` attribute.
    element.style.setProperty("--height", `${height}px`);
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setState("near"), {
      rootMargin: NEAR,
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [rows, isDrawn]);
  const drawn = state === "eager" ? "" : "[contain-intrinsic-height:auto_var(--height)] [content-visibility:auto]";
  return (
    <div ref={box} className={isDrawn ? `relative ${drawn}` : "h-(--height)"}>
      {isDrawn && rows.map(draw)}
    </div>
  );
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const [step, from] = [STEPS[event.key], (event.target as HTMLElement).dataset.line];
  if (step === undefined || from === undefined) return;
  const next = event.currentTarget.querySelector<HTMLElement>(`[data-line="${Number(from) + step}"]`);
  if (!next) return;
  event.preventDefault();
  next.focus();
}

interface Props {
  path: string;
  rows: DiffRow[];
  /** By the index of their row. */
  comments: Map<number, ShownComment[]>;
  /** Draws every line at once, so that the browser's own search finds them. */
  eager: boolean;
}

export function DiffLines({ path, rows, comments, eager }: Props) {
  const canComment = useContext(Commenting) !== null;
  const blocks = useMemo(
    () =>
      Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, at) =>
        rows.slice(at * BLOCK_ROWS, (at + 1) * BLOCK_ROWS),
      ),
    [rows],
  );
  const draw = (row: DiffRow) => <Line key={row.index} path={path} row={row} comments={comments.get(row.index)} />;
  const commented = new Set([...comments.keys()].map((index) => Math.floor(index / BLOCK_ROWS)));
  const block = (own: DiffRow[], at: number) => <Block rows={own} eager={eager || commented.has(at)} draw={draw} />;
  return (
    <fieldset
      dir="ltr"
      aria-label={`Lines of ${path}${canComment ? ". The arrow keys move, and Enter comments" : ""}`}
      onKeyDown={moveFocus}
      className="min-w-0 font-mono text-[0.78125rem] leading-6 [font-variant-ligatures:none] [tab-size:2]"
    >
      {keyedByIndex(blocks.map(block))}
    </fieldset>
  );
}
