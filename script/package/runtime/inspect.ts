/** Values as the console shows them. */
import { stackOf } from "./errors";
import { Handle } from "./handles";

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;

function list<T>(items: Iterable<T>, count: number, show: (item: T) => string): string {
  const texts: string[] = [];
  for (const item of items) if (texts.push(show(item)) === MAX_ITEMS) break;
  if (count > MAX_ITEMS) texts.push(`${count - MAX_ITEMS} more`);
  return texts.join(", ");
}

function showObject(value: object, above: object[]): string {
  if (value instanceof Error) return `${value.name}: ${value.message}${stackOf(value)}`;
  if (value instanceof Handle || value instanceof Date || value instanceof RegExp)
    return (value as Date).toString();
  if (above.includes(value)) return "[circular]";
  if (above.length === MAX_DEPTH) return "[…]";
  const show = (item: unknown) => showValue(item, [...above, value]);
  if (value instanceof Map)
    return `Map {${list(value, value.size, ([key, item]) => `${show(key)} => ${show(item)}`)}}`;
  if (value instanceof Set) return `Set {${list(value, value.size, show)}}`;
  if (value instanceof Promise) return "Promise";
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value))
    return `[${list(value as unknown[], value.length as number, show)}]`;
  const entries = Object.entries(value);
  return `{${list(entries, entries.length, ([key, item]) => `${key}: ${show(item)}`)}}`;
}

function showValue(value: unknown, above: object[]): string {
  if (typeof value === "string") return above.length ? JSON.stringify(value) : value;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value === "bigint") return `${value}n`;
  return typeof value === "object" && value !== null ? showObject(value, above) : String(value);
}

export function inspect(value: unknown): string {
  try {
    return showValue(value, []);
  } catch {
    return "[a value that throws when it is read]";
  }
}
