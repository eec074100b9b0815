/** A model's name as prices are kept: in lower case, without Claude Code's mark of a large context, `[1m]`. */
export const plainName = (model: string) =>
  model
    .toLowerCase()
    .replace(/\[\d+[km]\]\s*$/, "")
    .trim();

/** Without what a gateway, Bedrock or Vertex adds: `anthropic/`, `us.anthropic.`, `-v1:0`. */
const withoutProvider = (name: string) =>
  name
    .slice(name.lastIndexOf("/") + 1)
    .replace(/^(?:[a-z-]+\.)?(?:anthropic|openai)\./, "")
    .replace(/^(?:anthropic|openai|google-[a-z]+):/, "")
    .replace(/-v\d+:\d+$/, "");

const withoutDate = (name: string) => name.replace(/[-@]20\d\d-?\d\d-?\d\d$/, "");

/** The names under which a price for this model may be kept, the closest first. */
export function namesOf(model: string): string[] {
  const name = plainName(model);
  return [...new Set([name, withoutDate(name), withoutProvider(name), withoutDate(withoutProvider(name))])];
}
