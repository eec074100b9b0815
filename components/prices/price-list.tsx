import { CardList, Row } from "@/components/ui/card";
import { WriteButton } from "@/components/ui/write-button";
import type { ModelPrice, Price } from "@/lib/protocol/prices";
import { PriceButton } from "./price-button";

const RATE_NAMES = { input: "input", output: "output", cacheRead: "cache read", cacheWrite: "cache write" } as const;

const ratesOf = (price: Price) =>
  Object.entries(RATE_NAMES)
    .flatMap(([key, name]) => {
      const usd = price[key as keyof typeof RATE_NAMES]?.toLocaleString("en-US", {
        minimumFractionDigits: 2,
        maximumFractionDigits: 4,
      });
      return usd ? `$${usd} ${name}`.replaceAll(" ", "\u00a0") : [];
    })
    .join(" · ");

export function PriceList({ models, canChange }: { models: ModelPrice[]; canChange: boolean }) {
  return (
    <CardList>
      {models.map(({ model, price, from }) => (
        <Row key={model} className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2">
          <div className="min-w-0 flex-1 basis-44">
            <p className="wrap-anywhere font-semibold">{model}</p>
            {price && (
              <p className="text-muted text-sm">
                {ratesOf(price)}
                {from !== "table" && " · set by an owner"}
              </p>
            )}
          </div>
          {canChange && (
            <div className="flex gap-2">
              <PriceButton model={model} price={price} />
              {from === "owner" && (
                <WriteButton
                  label="Remove"
                  method="DELETE"
                  path={`/api/v1/prices?model=${encodeURIComponent(model)}`}
                />
              )}
            </div>
          )}
        </Row>
      ))}
    </CardList>
  );
}
