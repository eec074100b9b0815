"use client";

import Link from "next/link";
import { type ReactNode, useContext } from "react";
import { AgentText, Sentence } from "@/components/agent-text/text";
import { Ago } from "@/components/ui/clock";
import { UpdatedRows, useServerTime } from "@/components/ui/freshness";
import { LinkPending } from "@/components/ui/link-pending";
import { StatusLabel } from "@/components/ui/status-label";
import type { RowContent } from "@/lib/present/run-row";
import { formatDuration } from "@/lib/text/format";
import { RunLineText } from "./run-lines";

const LONG_TOOL_MS = 30_000;

function Figure({ row: { figure, at }, now }: { row: RowContent; now: number }) {
  if (!figure) return at && <Ago at={at} now={now} />;
  return figure.tone === "muted" ? figure.label : <StatusLabel tone={figure.tone}>{figure.label}</StatusLabel>;
}

function sentenceOf({ tool, sentence }: RowContent, now: number) {
  const busyFor = tool ? now - Date.parse(tool.since) : 0;
  return tool && busyFor > LONG_TOOL_MS ? `Running ${tool.label} for ${formatDuration(busyFor)}` : sentence;
}

interface Props {
  id: string;
  title: string;
  /** As it was at `now`. */
  row: RowContent;
  now: number;
  /** These stand before and after the row's own facts. */
  place: string;
  note?: string | false;
  /** These stand in place of the row's own figure and status. */
  figure?: ReactNode;
  queued?: string;
  /** The title may take two lines. */
  wraps?: boolean;
}

/** Drawn in the browser, so that a row from the stream can replace the one that came with the page. */
export function RunRowView({ id, title, row: rendered, now: renderedAt, place, note, figure, queued, wraps }: Props) {
  const update = useContext(UpdatedRows)[id];
  const { at, row } = update && update.at > renderedAt ? update : { at: renderedAt, row: rendered };
  const now = useServerTime(at);
  const sentence = sentenceOf(row, now);
  const status = queued ? { tone: "ask" as const, label: queued, text: "" } : row.status;
  const facts = [place, ...(row.facts ?? []), note].filter(Boolean).join(" · ");
  const explainsTrouble = status?.text && (status.tone === "warn" || status.tone === "bad");
  return (
    <li>
      <Link
        href={`/runs/${id}`}
        prefetch={false}
        data-item
        className="block px-4 py-2.5 text-muted text-sm leading-snug -outline-offset-2 hover:bg-page focus-visible:rounded-2xl"
      >
        <div className="flex items-baseline justify-between gap-3">
          <p className={`min-w-0 font-semibold text-base text-ink ${wraps ? "line-clamp-2" : "truncate"}`}>
            <AgentText>{title}</AgentText>
          </p>{" "}
          <span className="shrink-0 tabular-nums">{figure ?? <Figure row={row} now={now} />}</span>
        </div>
        {sentence && (
          <p className={`text-ink ${row.saysWhyStuck ? "line-clamp-2" : "truncate"}`}>
            <Sentence>{sentence}</Sentence>
          </p>
        )}
        <p className={explainsTrouble ? "line-clamp-2" : "truncate"}>
          {status && <RunLineText line={status} />}
          {status && facts && " · "}
          <AgentText>{facts}</AgentText>
        </p>
        <LinkPending />
      </Link>
    </li>
  );
}
