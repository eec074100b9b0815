/** A sentence of the server's, with what stands in backticks set as code. */
export function Sentence({ children }: { children: string }) {
  return children.split("`").map((text, index) =>
    index % 2 === 0 ? (
      text
    ) : (
      <code key={index} dir="ltr" className="rounded bg-well box-decoration-clone px-1 font-mono text-[0.875em]">
        {text}
      </code>
    ),
  );
}
