/** Sets the tab's title. Next's `metadata` would drop the title for a moment at each refresh. */
export function TabTitle({ children }: { children: string }) {
  return <title>{`${children} · Loopwatch`}</title>;
}
