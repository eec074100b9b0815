import { Row } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { formatTotal } from "@/lib/present/cost";
import type { SpendAmount, SpendShare } from "@/lib/protocol/spend";

const IN_SIGHT = 4;

const amountOf = (amount: SpendAmount) =>
  amount.usd === 0 && !amount.partial ? "–" : (formatTotal(amount) ?? "unknown");

interface Props {
  title: string;
  /** For the share that has no name. */
  unnamed: string;
  shares: SpendShare[];
  /** The headings of this period's column, and of the one before's if that is shown. */
  columns: [string] | [string, string];
}

function Table({ title, unnamed, shares, columns, continued }: Props & { continued?: true }) {
  return (
    <table className="w-full text-right text-sm tabular-nums">
      <thead className={continued ? "sr-only" : "text-muted text-xs"}>
        <tr>
          <th className="pb-1 text-left font-semibold">{title}</th>
          {columns.map((column) => (
            <th key={column} className="pb-1 font-normal">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="align-baseline">
        {shares.map(({ name, previous, ...amount }, index) => (
          <tr key={index}>
            <th scope="row" className="wrap-anywhere py-0.5 text-left font-normal">
              {name ?? <span className="text-muted">{unnamed}</span>}
            </th>
            <td className="w-24 whitespace-nowrap pl-2 font-semibold">{amountOf(amount)}</td>
            {columns.length > 1 && <td className="w-24 whitespace-nowrap pl-2 text-muted">{amountOf(previous)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function SpendShares({ shares, ...rest }: Props) {
  if (shares.every(({ name }) => name === null)) return null;
  const inSight = shares.length > IN_SIGHT + 1 ? IN_SIGHT : shares.length;
  const folded = shares.slice(inSight);
  return (
    <Row className={folded.length > 0 ? "pb-0" : undefined}>
      <Table {...rest} shares={shares.slice(0, inSight)} />
      {folded.length > 0 && (
        <Disclosure label={`${folded.length} more`}>
          <Table {...rest} shares={folded} continued />
        </Disclosure>
      )}
    </Row>
  );
}
