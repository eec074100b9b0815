/** 210 kB a minute, which leaves room under 300 for what cannot wait. */
const BYTES_PER_MS = 3.5;
const BURST_MS = 10_000;
/** However much was downloaded, activity shows within this time. */
const LONGEST_WAIT_MS = 60_000;

/** Spaces out refreshes by their size, so that a heavy screen costs a phone no more than a light one. */
export function createAllowance(clock = () => performance.now()) {
  let paidOffAt = -Infinity;
  return {
    spend(bytes: number) {
      const now = clock();
      paidOffAt = Math.min(Math.max(paidOffAt, now - BURST_MS) + bytes / BYTES_PER_MS, now + LONGEST_WAIT_MS);
    },
    waitMs: () => Math.max(0, paidOffAt - clock()),
  };
}

/** Calls `listener` with the size on the wire of each page that the router reads. Returns the function that stops it. */
export function onPageDownload(listener: (bytes: number) => void): () => void {
  const observer = new PerformanceObserver((list) => {
    for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
      if (entry.name.includes("_rsc")) listener(entry.transferSize);
    }
  });
  observer.observe({ type: "resource" });
  return () => observer.disconnect();
}
