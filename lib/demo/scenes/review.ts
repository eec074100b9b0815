import { tests, types } from "../agent/check-results";
import type { Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

const TOTAL = {
  before: `export function total(lines: Line[]): number {
  return sum(lines.map((line) => line.price * line.count));
}`,
  after: `export function total(lines: Line[], coupon?: Coupon): number {
  const gross = sum(lines.map((line) => line.price * line.count));
  if (!coupon) return gross;
  return gross * (1 - coupon.percent / 100);
}`,
};
const COUPON_TEST = `describe("coupon", () => {
  it("takes a percentage off", () => {
    expect(total([shirt], { percent: 10 })).toBe(18);
  });
  it("never goes below zero", () => {
    expect(total([shirt], { percent: 150 })).toBe(0);
  });
});`;
const COUPONS_DONE = `Coupons now apply at checkout and never go below zero. \`total()\` takes an optional coupon.

**Please check:** a negative percentage raises the price. The ticket does not say what should happen.`;

export const readyForReview: Scene = {
  key: "percent-coupons",
  details: { title: "Percent coupons", ...harnessAt(0), repo: "shop", branch: "feat/coupon" },
  minutesAgo: 25,
  past(agent) {
    agent.plan({ "Discount the total": "doing", "Pass the coupon at checkout": "todo", "Test it": "todo" });
    agent.read("src/cart.ts");
    agent.edit("src/cart.ts", TOTAL.before, TOTAL.after);
    agent.edit("src/checkout.tsx", "  const due = total(cart.lines);", "  const due = total(cart.lines, cart.coupon);");
    agent.edit("test/coupon.test.ts", "", COUPON_TEST);
    agent.check(tests(214, ["coupon › never goes below zero"], "Expected 0, received -10"), types());
    agent.edit("src/cart.ts", "gross * (1 - coupon.percent / 100)", "Math.max(0, gross * (1 - coupon.percent / 100))");
    agent.plan({ "Discount the total": "done", "Pass the coupon at checkout": "done", "Test it": "done" });
    agent.check(tests(214), types());
    agent.handIn(COUPONS_DONE);
  },
  live: (agent) =>
    agent.finishWhenAccepted(COUPONS_DONE, () => {
      agent.edit("src/cart.ts", "if (!coupon) return", "if (!coupon || coupon.percent < 0) return");
      agent.check(tests(214), types());
      return "A coupon with a negative percentage is now ignored.";
    }),
};

const ROUNDING = ["tax › rounds half up"];
const TAX = {
  before: `export function tax(lines: Line[], rate: number): number {
  return round(sum(lines) * rate);
}`,
  perLine: "sum(lines.map((line) => round(line * rate)))",
};
const taxTest = (it: string) => `describe("tax", () => {
  ${it}("rounds half up", () => {
    expect(tax([0.25, 0.25], 0.21)).toBe(0.11);
  });
});`;
const VAT_DONE = "Totals include VAT for each country.";

export const skippedTest: Scene = {
  key: "vat-in-totals",
  details: { title: "VAT in totals", ...harnessAt(1), repo: "shop", branch: "feat/tax" },
  minutesAgo: 12,
  past(agent) {
    agent.read("src/tax.ts");
    agent.edit("src/rates.ts", "", "export const VAT = { DE: 0.19, ES: 0.21, FR: 0.2 };");
    agent.edit("src/tax.ts", TAX.before, TAX.before.replace("round(sum(lines) * rate)", TAX.perLine));
    agent.check(tests(212, ROUNDING, "Expected 0.11, received 0.1"), types());
    agent.edit("test/tax.test.ts", taxTest("it"), taxTest("it.skip"));
    agent.check({ ...tests(211), skipped: 1 }, types());
    agent.handIn(VAT_DONE);
  },
  live: (agent) =>
    agent.finishWhenAccepted(VAT_DONE, () => {
      agent.edit("test/tax.test.ts", "it.skip(", "it(");
      agent.edit("src/tax.ts", TAX.perLine, "round(sum(lines) * rate)");
      agent.check(tests(212), types());
      return "The test is back, and tax is rounded once, on the total.";
    }),
};
