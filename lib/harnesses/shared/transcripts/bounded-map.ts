const KEPT = 2000;

/** A map that forgets its oldest entries, so that a long file takes no more memory than a short one. */
export class BoundedMap<T> extends Map<string, T> {
  override set(key: string, value: T): this {
    this.delete(key);
    super.set(key, value);
    const oldest = this.size > KEPT ? this.keys().next().value : undefined;
    if (oldest !== undefined) this.delete(oldest);
    return this;
  }
}
