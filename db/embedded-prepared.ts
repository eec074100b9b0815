import { type PGlite, parse, protocol, type QueryOptions, type Results, types } from "@electric-sql/pglite";
import { KEPT_PLAN_SETTINGS } from "./database";

const { serialize } = protocol;

/** Lists of values make a new text for each length. */
const KEPT_STATEMENTS = 200;

const SETTINGS = `select ${Object.entries(KEPT_PLAN_SETTINGS)
  .map(([name, value]) => `set_config('${name}', '${value}', true)`)
  .join(", ")}`;

export type Client = Pick<PGlite, "query" | "transaction">;

interface Prepared {
  name: string;
  types: number[];
  /** The message that describes its columns, if it has any. */
  columns: Awaited<ReturnType<PGlite["execProtocolStream"]>>;
}

/**
 * Clients that prepare each statement once. PGlite's own `query` has it parsed and planned at every call, in six
 * exchanges with the engine, which is most of what a short statement costs. `byKey` plans with `KEPT_PLAN_SETTINGS`.
 */
export function preparedClients(client: PGlite): { byKey: Client; withUsualPlans: Client } {
  /** By text, the least recently used first. */
  const statements = new Map<string, Prepared>();
  let count = 0;

  const exchange = (...messages: Uint8Array[]) =>
    client.execProtocolStream(Buffer.concat([...messages, serialize.sync()]), { syncToFs: false });

  async function prepare(text: string): Promise<Prepared> {
    const [oldest] = statements;
    if (oldest && statements.size >= KEPT_STATEMENTS) {
      statements.delete(oldest[0]);
      await exchange(serialize.close({ type: "S", name: oldest[1].name }));
    }
    const name = `kept_${++count}`;
    const described = await exchange(serialize.parse({ name, text }), serialize.describe({ type: "S", name }));
    const columns = described.filter((message) => message.name === "rowDescription");
    return { name, types: parse.parseDescribeStatementResults(described), columns };
  }

  async function run<Row>(text: string, params: unknown[] = [], options?: QueryOptions): Promise<Results<Row>> {
    const statement = statements.get(text) ?? (await prepare(text));
    statements.delete(text);
    statements.set(text, statement);
    const values = statement.types.map((type, index) => {
      const value = params[index];
      if (value === null || value === undefined) return null;
      const written = (client.serializers[type] ?? String)(value);
      // For these two the binary form is the text's own bytes, which PGlite would count character by character.
      return type === types.TEXT || type === types.JSON ? Buffer.from(written) : written;
    });
    const messages = await exchange(serialize.bind({ statement: statement.name, values }), serialize.execute({}));
    return parse.parseResults([...statement.columns, ...messages], client.parsers, options)[0] as Results<Row>;
  }

  const transaction: Client["transaction"] = (work) =>
    client.transaction(async (tx) => {
      const query: Client["query"] = async (...args) => {
        if (tx.closed) throw new Error("The transaction has ended.");
        return client.runExclusive(() => run(...args));
      };
      await query(SETTINGS);
      return work({ ...tx, query });
    });

  // The steps of PGlite's own `query`, so that it never runs inside another caller's transaction.
  const query: Client["query"] = async (...args) => {
    await client._checkReady();
    return client._runExclusiveTransaction(() => client.runExclusive(() => run(...args)));
  };

  return {
    byKey: { transaction, query: (...args) => transaction((tx) => tx.query(...args)) },
    withUsualPlans: { query, transaction: (work) => client.transaction(work) },
  };
}
