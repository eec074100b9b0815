export async function sweepNotices(): Promise<void> {}
