// Measures work by counting it, so that a test of complexity gives the same result on a busy machine.
import { Session } from "node:inspector/promises";
import { type AST, RegExpParser } from "@eslint-community/regexpp";

/** Gives `use` a function that runs `work`, and says how many blocks of JavaScript have run since its last call. */
export async function withBlockCounter<T>(use: (count: (work: () => void) => Promise<number>) => Promise<T>) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  /** Taking the counts also resets them. */
  const take = async () =>
    (await session.post("Profiler.takePreciseCoverage")).result
      .flatMap((script) => script.functions.flatMap(({ ranges }) => ranges))
      .reduce((sum, { count }) => sum + count, 0);
  try {
    return await use(async (work) => {
      work();
      return take();
    });
  } finally {
    await session.post("Profiler.stopPreciseCoverage");
    session.disconnect();
  }
}

/** Every regular expression that `work` runs, in libraries too, with the texts of `minLength` or more that it got. */
export function patternsRunBy(work: () => void, minLength: number): { pattern: RegExp; texts: Set<string> }[] {
  const runs = new Map<string, { pattern: RegExp; texts: Set<string> }>();
  const { exec } = RegExp.prototype;
  // `test`, `match`, `matchAll`, `replace`, `search` and `split` all go through `exec` once it is replaced.
  RegExp.prototype.exec = function (text) {
    if (text.length >= minLength) {
      const run = runs.get(this.source) ?? { pattern: this, texts: new Set() };
      runs.set(this.source, run);
      run.texts.add(text);
    }
    return exec.call(this, text);
  };
  try {
    work();
  } finally {
    RegExp.prototype.exec = exec;
  }
  return [...runs.values()];
}

/** Matches from a position, and calls `next` with each position at which the match can end until one succeeds. */
type Matcher = (at: number, next: (at: number) => boolean) => boolean;

/**
 * Gives a function that counts the steps of a backtracking search for `pattern` in a text, up to `limit`. Node has no
 * such counter, so this follows the specification's algorithm, and leaves single characters to the real engine.
 */
export function stepCounter(pattern: RegExp): (text: string, limit: number) => number {
  let [text, steps, limit] = ["", 0, 0];
  const captures = new Map<AST.Node, string>();
  const flags = `${pattern.flags.replace(/[gy]/g, "")}y`;

  function sequence({ elements }: AST.Alternative, backward: boolean): Matcher {
    const matchers = (backward ? elements.toReversed() : elements).map((node) => compile(node, backward));
    return matchers.reduceRight<Matcher>(
      (rest, first) => (at, next) => first(at, (end) => rest(end, next)),
      (at, next) => next(at),
    );
  }

  function choice({ alternatives }: { alternatives: AST.Alternative[] }, backward: boolean): Matcher {
    const matchers = alternatives.map((one) => sequence(one, backward));
    return (at, next) => matchers.some((match) => match(at, next));
  }

  function repeat({ element, min, max, greedy }: AST.Quantifier, backward: boolean): Matcher {
    const match = compile(element, backward);
    const from = (times: number, at: number, next: (at: number) => boolean): boolean => {
      const again = () => times < max && match(at, (end) => (end !== at || times < min) && from(times + 1, end, next));
      if (times < min) return again();
      return greedy ? again() || next(at) : next(at) || again();
    };
    return (at, next) => from(0, at, next);
  }

  function compile(node: AST.Element, backward: boolean): Matcher {
    if (node.type === "Quantifier") return repeat(node, backward);
    if (node.type === "Group") return choice(node, backward);
    if (node.type === "CapturingGroup") {
      const match = choice(node, backward);
      return (at, next) =>
        match(at, (end) => {
          captures.set(node, text.substring(at, end));
          return next(end);
        });
    }
    if (node.type === "Backreference") {
      return (at, next) => {
        const captured = captures.get(node.resolved as AST.Node) ?? "";
        return text.startsWith(captured, at) && next(at + captured.length);
      };
    }
    if (node.type === "Assertion" && (node.kind === "lookahead" || node.kind === "lookbehind")) {
      const match = choice(node, node.kind === "lookbehind");
      return (at, next) => match(at, () => true) !== node.negate && next(at);
    }
    const atom = new RegExp(node.raw, flags);
    const width = node.type === "Assertion" ? 0 : 1;
    return (at, next) => {
      // Claiming a match is what ends the search at the limit.
      if (++steps > limit) return true;
      const start = backward ? at - width : at;
      atom.lastIndex = start;
      return start >= 0 && atom.test(text) && next(backward ? start : at + width);
    };
  }

  const { source, unicode } = pattern;
  const match = choice(new RegExpParser().parsePattern(source, 0, source.length, { unicode }), false);
  return (searched, most) => {
    [text, steps, limit] = [searched, 0, most];
    for (let at = 0; at <= text.length && steps <= limit; ) {
      let end = at;
      const found = match(at, (reached) => {
        end = reached;
        return true;
      });
      // `split` makes a sticky copy of its pattern, and moves it along the text as a global search would.
      if (found && !pattern.global && !pattern.sticky) break;
      at = Math.max(end, at + 1);
    }
    return steps;
  };
}
