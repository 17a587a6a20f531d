/** Source maps: from a place in a bundle to one in the file that it came from. */
export interface Place {
  readonly source: number;
  readonly line: number;
  readonly column: number;
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function decode(segment: string): number[] {
  const numbers: number[] = [];
  let value = 0;
  let shift = 0;
  for (const character of segment) {
    const digit = DIGITS.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = shift = 0;
  }
  return numbers;
}

/** Lines and columns count from zero. A line is decoded when it is first needed. */
export class SourceMap {
  private readonly lines: { starts: number[]; places: Place[] }[] = [];
  private last: Place = { source: 0, line: 0, column: 0 };
  private encoded: string[] | undefined;

  constructor(private readonly mappings: string) {}

  find(line: number, column: number): Place | undefined {
    this.encoded ??= this.mappings.split(";");
    while (this.lines.length <= Math.min(line, this.encoded.length - 1))
      this.decodeLine(this.encoded[this.lines.length]!);
    const found = this.lines[line];
    return found?.places[found.starts.findLastIndex((start) => start <= column)];
  }

  private decodeLine(encoded: string): void {
    const starts: number[] = [];
    const places: Place[] = [];
    let start = 0;
    for (const segment of encoded.split(",")) {
      const [step = 0, source, line = 0, column = 0] = decode(segment);
      start += step;
      if (source === undefined) continue;
      this.last = {
        source: this.last.source + source,
        line: this.last.line + line,
        column: this.last.column + column,
      };
      starts.push(start);
      places.push(this.last);
    }
    this.lines.push({ starts, places });
  }
}
