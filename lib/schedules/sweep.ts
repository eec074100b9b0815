export async function sweepSchedules(): Promise<void> {}
