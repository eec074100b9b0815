import { CodeBlock } from "@/components/ui/code-block";
import { plainText } from "@/lib/present/agent-text";
import { head, plural, tail } from "@/lib/text/format";

export const OUTPUT_CHARS = 1200;

/** What a program printed. A long one keeps its start and its end. */
export function Output({ children, max = OUTPUT_CHARS }: { children: string; max?: number }) {
  const text = plainText(children).trimEnd();
  if (text.length <= max) return <CodeBlock>{text}</CodeBlock>;
  return (
    <CodeBlock>
      {head(text, max / 2)}
      <span className="block py-1 text-muted">… {plural(text.length - max, "character")} left out …</span>
      {tail(text, max / 2)}
    </CodeBlock>
  );
}
