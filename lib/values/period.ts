/** Both ends are included. A day with no time is that whole day in UTC. */
export function periodOf({ from, to }: { from?: string; to?: string }): { from?: Date; to?: Date } {
  return {
    from: from ? new Date(from) : undefined,
    to: to ? new Date(to.includes("T") ? to : `${to}T23:59:59.999Z`) : undefined,
  };
}
