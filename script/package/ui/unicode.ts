/** Scripts count text in UTF-16 units, and C in bytes of UTF-8. */

const REPLACEMENT = 0xfffd;

/** C's text ends at a zero, and half a surrogate pair is no character. */
function codeAt(text: string, index: number): number {
  const code = text.codePointAt(index) ?? 0;
  return code === 0 || (code >= 0xd800 && code < 0xe000) ? REPLACEMENT : code;
}

function sizeOf(code: number): number {
  if (code < 0x800) return code < 0x80 ? 1 : 2;
  return code < 0x1_0000 ? 3 : 4;
}

/** `bytes` needs room for three times the text's length. Returns how many it took. */
export function encodeUtf8(text: string, bytes: Uint8Array, start: number): number {
  let at = start;
  for (let index = 0; index < text.length; index++) {
    const code = codeAt(text, index);
    const size = sizeOf(code);
    let shift = 6 * (size - 1);
    bytes[at++] = size === 1 ? code : (0xf00 >> size) | (code >> shift);
    for (shift -= 6; shift >= 0; shift -= 6) bytes[at++] = 0x80 | ((code >> shift) & 0x3f);
    if (size === 4) index++;
  }
  return at - start;
}

/** Steps through the text until it reaches either limit. */
function advance(text: string, indexLimit: number, byteLimit: number): [number, number] {
  let [index, offset] = [0, 0];
  while (index < Math.min(indexLimit, text.length) && offset < byteLimit) {
    const size = sizeOf(codeAt(text, index));
    offset += size;
    index += size === 4 ? 2 : 1;
  }
  return [index, offset];
}

export function byteOffsetOf(text: string, index: number): number {
  return advance(text, index, Infinity)[1];
}

export function indexOfByte(text: string, offset: number): number {
  return advance(text, Infinity, offset)[0];
}

export type Unit = "grapheme" | "word";
const segmenters: Partial<Record<Unit, Intl.Segmenter>> = {};

/** The character, as a reader sees it, or the word or gap that holds `index`. */
export function segmentAt(text: string, index: number, unit: Unit): Intl.SegmentData | undefined {
  const segmenter = (segmenters[unit] ??= new Intl.Segmenter(undefined, { granularity: unit }));
  return segmenter.segment(text).containing(index);
}

/** The index one character or word further. */
export function stepFrom(text: string, index: number, forward: boolean, unit: Unit): number {
  for (let at = index; ;) {
    const part = segmentAt(text, forward ? at : at - 1, unit);
    if (!part) return at;
    at = forward ? part.index + part.segment.length : part.index;
    if (unit === "grapheme" || part.isWordLike === true) return at;
  }
}
