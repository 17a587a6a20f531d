/** The engine's 64-bit handles, as objects. One that is alive is always the same object. */
export abstract class Handle {
  /** @internal */
  constructor(
    /** @internal */ readonly index: number,
    /** @internal */ readonly generation: number,
  ) {}
}

export class Handles<T extends Handle> {
  private readonly known = new Map<number, T>();

  constructor(readonly type: new (index: number, generation: number) => T) {}

  get(index: number, generation: number): T | null {
    if (index === 0) return null;
    let handle = this.known.get(index);
    if (handle?.generation !== generation)
      this.known.set(index, (handle = new this.type(index, generation)));
    return handle;
  }

  /** For one that is no longer alive, which must not displace the one that took its index. */
  recall(index: number, generation: number): T {
    const handle = this.known.get(index);
    return handle?.generation === generation ? handle : new this.type(index, generation);
  }

  list(bytes: Uint8Array): T[] {
    const words = new Int32Array(bytes.buffer);
    const handles: T[] = [];
    for (let i = 0; i < words.length; i += 2) handles.push(this.get(words[i]!, words[i + 1]!)!);
    return handles;
  }
}

/** Filled in by the classes' own files, which the code that calls C must not import. */
export const handles = {} as { node: Handles<Handle>; asset: Handles<Handle> };
