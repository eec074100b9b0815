import { Check, X } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import type { Tone } from "@/components/ui/tone";
import { roundsOf } from "@/lib/present/rounds";
import type { JudgedCheck, Verdict } from "@/lib/protocol/runs";
import { Chart } from "./chart";

const MAX_ROWS = 24;

type Result = Pick<JudgedCheck, "ok" | "empty" | "failed"> & { verdict: Verdict };

function resultsOf(verdict: Verdict): [string, Result][] {
  const { checks, ok } = verdict;
  const named = checks.length > 0 ? checks : [{ name: "verdict", ok, empty: false, failed: null }];
  return named.map((check) => [check.name, { ...check, verdict }]);
}

function Cell({ result }: { result?: Result }) {
  const cell = (look: string, sign: React.ReactNode, words: string) => (
    <td className={`h-7 rounded-md text-center font-semibold text-xs tabular-nums ${look}`}>
      <span aria-hidden className="flex justify-center">
        {sign}
      </span>
      <span className="sr-only">{words}</span>
    </td>
  );
  const tick = <Check strokeWidth={3} className="size-3" />;
  if (!result) return cell("bg-well text-muted", "–", "not run");
  const { verdict } = result;
  if (result.empty) return cell("bg-warn-soft text-warn", "∅", "checked nothing");
  if (result.ok && verdict.markedWrong) return cell("bg-warn-soft text-warn", "!", "passed, but marked as wrong");
  if (result.ok && !verdict.derived) return cell("bg-good-soft text-good", tick, "passed");
  if (result.ok) return cell("border border-edge border-dashed text-muted", tick, "passed in the agent's own run");
  const count = result.failed && (result.failed > 999 ? "1k+" : result.failed);
  return cell(
    "bg-bad-soft text-bad",
    count || <X strokeWidth={3} className="size-3" />,
    `${result.failed || ""} failed`,
  );
}

/** Checks × rounds. `series`, if given, has a value for each round and is drawn above them. */
export function VerdictGrid({ verdicts, series, tone }: { verdicts: Verdict[]; series: number[] | null; tone: Tone }) {
  const rounds = roundsOf(verdicts).map((parts) => ({
    round: parts[0].round,
    results: new Map(parts.flatMap(resultsOf)),
  }));
  const all = [...new Set(rounds.toReversed().flatMap(({ results }) => [...results.keys()]))];
  const failsNow = (name: string) => Number(rounds.at(-1)?.results.get(name)?.ok === false);
  const names = all.length > MAX_ROWS ? all.toSorted((a, b) => failsNow(b) - failsNow(a)).slice(0, MAX_ROWS) : all;
  const results = rounds.flatMap((round) => [...round.results.values()]);
  const legend = [
    results.some(({ empty }) => empty) && "∅ passed without checking anything.",
    verdicts.some(({ derived, checks }) => derived && checks.some(({ ok }) => ok)) &&
      "A dashed pass is from the agent's own run.",
    results.some(({ verdict, ok }) => verdict.markedWrong && ok) && "! passed in a round that was marked as wrong.",
    all.length > names.length && `${all.length - names.length} more checks are in the rounds.`,
  ].filter(Boolean);
  return (
    <div>
      {series && (
        <div className="pl-[26%]">
          <Chart values={series} tone={tone} className="h-14 w-full" />
        </div>
      )}
      <table className="w-full table-fixed border-separate border-spacing-[3px] [overflow-wrap:normal]">
        <caption className="sr-only">Failures of each check, by round</caption>
        <thead>
          <tr className="text-muted text-xs">
            <th scope="col" className="w-1/4 text-left font-normal">
              Round
            </th>
            {rounds.map(({ round }) => (
              <th key={round} scope="col" className="font-normal tabular-nums">
                {round}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name) => (
            <tr key={name}>
              <th scope="row" className="pr-1 text-left font-normal text-sm leading-tight [overflow-wrap:anywhere]">
                <AgentText max={40}>{name}</AgentText>
              </th>
              {rounds.map(({ round, results }) => (
                <Cell key={round} result={results.get(name)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {legend.length > 0 && <p className="mt-1 text-muted text-xs">{legend.join(" ")}</p>}
    </div>
  );
}
