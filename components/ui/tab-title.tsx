/** Not Next's `metadata`, whose title is gone for a moment at each refresh. */
export function TabTitle({ children }: { children: string }) {
  return <title>{`${children} · Loopwatch`}</title>;
}
