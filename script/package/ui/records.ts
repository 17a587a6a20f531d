/** The flat records that C draws, and which of them it has yet to see. */
import { Field, MAX_ELEMENTS, MAX_TEXT, RECORD_SIZE, native } from "./native";
import type { Flag } from "./native";
import { encodeUtf8 } from "./unicode";

const TEXT_HEAD = 8;

export class Records {
  private floats = new Float32Array(64 * RECORD_SIZE);
  private words = new Uint32Array(this.floats.buffer);
  private count = 0;
  private readonly vacant: number[] = [];
  private first = MAX_ELEMENTS;
  private end = 0;
  private texts = new Uint8Array(1024);
  private textHeads = new DataView(this.texts.buffer);
  private textSize = 0;

  constructor(private readonly surface: number) {}

  /** A zeroed one. */
  add(): number {
    if (this.count === MAX_ELEMENTS && this.vacant.length === 0) {
      throw new RangeError(`a UI may have ${MAX_ELEMENTS} elements`);
    }
    const id = this.vacant.pop() ?? this.count++;
    if (this.count * RECORD_SIZE > this.words.length) {
      const grown = new Uint32Array(2 * this.words.length);
      grown.set(this.words);
      this.words = grown;
      this.floats = new Float32Array(grown.buffer);
    }
    this.words.fill(0, id * RECORD_SIZE, (id + 1) * RECORD_SIZE);
    this.touch(id);
    return id;
  }

  remove(id: number): void {
    this.vacant.push(id);
  }

  number(id: number, field: number): number {
    return this.floats[id * RECORD_SIZE + field] ?? 0;
  }

  word(id: number, field: number): number {
    return this.words[id * RECORD_SIZE + field] ?? 0;
  }

  has(id: number, flag: Flag): boolean {
    return (this.word(id, Field.Flags) & flag) !== 0;
  }

  setNumber(id: number, field: number, value: number): void {
    const at = id * RECORD_SIZE + field;
    if (this.floats[at] !== Math.fround(value)) {
      this.floats[at] = value;
      this.touch(id);
    }
  }

  setFour(id: number, field: number, a: number, b: number, c: number, d: number): void {
    this.setNumber(id, field, a);
    this.setNumber(id, field + 1, b);
    this.setNumber(id, field + 2, c);
    this.setNumber(id, field + 3, d);
  }

  setWord(id: number, field: number, value: number): void {
    const at = id * RECORD_SIZE + field;
    if (this.words[at] !== value) {
      this.words[at] = value;
      this.touch(id);
    }
  }

  setFlag(id: number, flag: Flag, on: boolean): void {
    const flags = this.word(id, Field.Flags);
    this.setWord(id, Field.Flags, on ? flags | flag : flags & ~flag);
  }

  /** False if it is too long, and then the element has none. */
  queueText(id: number, text: string): boolean {
    const start = this.textSize + TEXT_HEAD;
    const most = start + (text.length <= MAX_TEXT ? 3 * text.length : 0);
    if (most > this.texts.length) {
      const grown = new Uint8Array(2 * most);
      grown.set(this.texts);
      this.texts = grown;
      this.textHeads = new DataView(grown.buffer);
    }
    const length = text.length <= MAX_TEXT ? encodeUtf8(text, this.texts, start) : text.length;
    const kept = length <= MAX_TEXT ? length : 0;
    this.textHeads.setUint32(this.textSize, id, true);
    this.textHeads.setUint32(this.textSize + 4, kept, true);
    this.textSize = start + kept;
    return kept === length;
  }

  /** Afterwards the records have the natural sizes of those texts. */
  sendTexts(): void {
    const size = this.textSize;
    this.textSize = 0;
    native.writeTexts(this.surface, this.floats, this.texts, size);
  }

  send(): void {
    if (this.first < this.end) native.writeRecords(this.surface, this.floats, this.first, this.end);
    this.first = MAX_ELEMENTS;
    this.end = 0;
  }

  private touch(id: number): void {
    if (id < this.first) this.first = id;
    if (id >= this.end) this.end = id + 1;
  }
}
