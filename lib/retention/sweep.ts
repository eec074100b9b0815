export async function sweepRetention(): Promise<void> {}
