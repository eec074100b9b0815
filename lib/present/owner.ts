import type { PersonName } from "../protocol/fields";

/** Whose something is, where that tells the reader anything: it is somebody else's. */
export const otherOwner = ({ owner }: { owner: PersonName | null }, readerId: string): string | undefined =>
  owner && owner.id !== readerId ? owner.name : undefined;
