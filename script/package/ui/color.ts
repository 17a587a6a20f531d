/** Colours as CSS writes them. */

const NAMES: Readonly<Record<string, string>> = {
  transparent: "#0000",
  black: "#000",
  white: "#fff",
  gray: "#808080",
  grey: "#808080",
  silver: "#c0c0c0",
  red: "#f00",
  maroon: "#800000",
  orange: "#ffa500",
  gold: "#ffd700",
  yellow: "#ff0",
  olive: "#808000",
  lime: "#0f0",
  green: "#008000",
  teal: "#008080",
  cyan: "#0ff",
  aqua: "#0ff",
  blue: "#00f",
  navy: "#000080",
  purple: "#800080",
  magenta: "#f0f",
  fuchsia: "#f0f",
  pink: "#ffc0cb",
  brown: "#a52a2a",
};

const MOST_REMEMBERED = 4096;
const remembered = new Map<string, number>();

function pack(channels: readonly number[]): number {
  let code = 0;
  for (const channel of channels) code = code * 256 + Math.round(clamp(channel, 0, 1) * 255);
  return code;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(Math.min(value, most), least);
}

function fromHsl(hue: number, saturation: number, lightness: number): number[] {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((phase) => {
    const hour = (((phase + hue / 30) % 12) + 12) % 12;
    return lightness - reach * clamp(Math.min(hour - 3, 9 - hour), -1, 1);
  });
}

function parse(text: string): number {
  const digits = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/u.exec(NAMES[text] ?? text)?.[1];
  if (digits !== undefined) {
    const long = digits.length > 4 ? digits : digits.replaceAll(/./gu, "$&$&");
    return Number.parseInt(long.padEnd(8, "f"), 16);
  }
  const [, form, list = ""] = /^(rgb|hsl)a?\((.*)\)$/u.exec(text) ?? [];
  const parts = list.trim().split(/[\s,/]+/u);
  if (parts.length < 3 || parts.length > 4) return NaN;
  const part = (index: number, whole: number): number => {
    const word = parts[index] ?? "1";
    return word.endsWith("%") ? Number(word.slice(0, -1)) / 100 : Number(word) / whole;
  };
  const color =
    form === "hsl"
      ? fromHsl(part(0, 1), part(1, 100), part(2, 100))
      : [part(0, 255), part(1, 255), part(2, 255)];
  return pack([...color, part(3, 1)]);
}

/** 0xRRGGBBAA, or NaN for what is not a colour. */
export function colorCode(color: unknown): number {
  if (typeof color !== "string")
    return typeof color === "number" && color >>> 0 === color ? color : NaN;
  let code = remembered.get(color);
  if (code === undefined) {
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    code = parse(color.trim().toLowerCase());
    remembered.set(color, code);
  }
  return code;
}
