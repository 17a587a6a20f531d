/** The types of components' fields, and their bytes. */
import type { Handle, Handles } from "../runtime/handles";
import { handles } from "../runtime/handles";
import type { Asset } from "./assets";
import type { Quat, Vec2, Vec3, Vec4 } from "./math";
import type { Node } from "./node";

export interface FieldValues {
  bool: boolean;
  int32: number;
  uint32: number;
  int64: bigint;
  uint64: bigint;
  float: number;
  double: number;
  vec2: Vec2;
  vec3: Vec3;
  vec4: Vec4;
  quat: Quat;
  text: string;
  /** 32 hex digits. */
  uuid: string;
  node: Node | null;
  asset: Asset | null;
}

export interface Codec {
  readonly name: keyof FieldValues;
  readonly size: number;
  readonly alignment: number;
  /** `count` is that of a text's bytes. */
  read(view: DataView, at: number, count: number): unknown;
  /** False if the value is not of this type, or does not fit. */
  write(view: DataView, at: number, value: unknown, count: number): boolean;
}

function scalar<T>(
  name: Codec["name"],
  size: number,
  kind: string,
  fits: (value: T) => boolean,
): Codec {
  const get = Reflect.get(DataView.prototype, `get${kind}`) as (at: number, little: true) => T;
  const set = Reflect.get(DataView.prototype, `set${kind}`) as (
    at: number,
    value: T,
    little: true,
  ) => void;
  return {
    name,
    size,
    alignment: size,
    read: (view, at) => get.call(view, at, true),
    write: (view, at, value) => fits(value as T) && (set.call(view, at, value as T, true), true),
  };
}

const float = scalar(
  "float",
  4,
  "Float32",
  (value) => typeof value === "number" && !Number.isNaN(value),
);

function vector(name: Codec["name"], axes: string[]): Codec {
  return {
    name,
    size: 4 * axes.length,
    alignment: 4,
    read(view, at) {
      const value: Record<string, number> = {};
      for (let i = 0; i < axes.length; i++) value[axes[i]!] = view.getFloat32(at + 4 * i, true);
      return value;
    },
    write: (view, at, value) =>
      axes.every((axis, i) =>
        float.write(view, at + 4 * i, (value as Record<string, unknown> | null)?.[axis], 1),
      ),
  };
}

function handle(name: "node" | "asset"): Codec {
  const kind = (): Handles<Handle> => handles[name];
  return {
    name,
    size: 8,
    alignment: 8,
    read: (view, at) => kind().get(view.getInt32(at, true), view.getInt32(at + 4, true)),
    write(view, at, value) {
      if (value !== null && !(value instanceof kind().type)) return false;
      view.setInt32(at, value?.index ?? 0, true);
      view.setInt32(at + 4, value?.generation ?? 0, true);
      return true;
    },
  };
}

const bool: Codec = {
  name: "bool",
  size: 1,
  alignment: 1,
  read: (view, at) => view.getUint8(at) !== 0,
  write: (view, at, value) => typeof value === "boolean" && (view.setUint8(at, +value), true),
};

/** The language's own UTF-8 is that of URIs. */
const text: Codec = {
  name: "text",
  size: 1,
  alignment: 1,
  read(view, at, count) {
    let escaped = "";
    for (let i = at; i < at + count && view.getUint8(i); i++)
      escaped += `%${view.getUint8(i).toString(16).padStart(2, "0")}`;
    try {
      return decodeURIComponent(escaped);
    } catch {
      return decodeURIComponent(escaped.replace(/%[89a-f]./g, "\ufffd"));
    }
  },
  write(view, at, value, count) {
    if (typeof value !== "string") return false;
    const bytes = (encodeURIComponent(value.toWellFormed()).match(/%..|./g) ?? []).map((part) =>
      part.length > 1 ? parseInt(part.slice(1), 16) : part.charCodeAt(0),
    );
    if (bytes.length >= count) return false;
    new Uint8Array(view.buffer, at, count).fill(0).set(bytes);
    return true;
  },
};

const uuid: Codec = {
  name: "uuid",
  size: 16,
  alignment: 8,
  read: (view, at) =>
    [0, 8]
      .map((half) =>
        view
          .getBigUint64(at + half, true)
          .toString(16)
          .padStart(16, "0"),
      )
      .join(""),
  write(view, at, value) {
    const digits = typeof value === "string" ? value.replaceAll("-", "") : "";
    if (!/^[\da-f]{32}$/i.test(digits)) return false;
    for (const half of [0, 8])
      view.setBigUint64(at + half, BigInt(`0x${digits.slice(2 * half, 2 * half + 16)}`), true);
    return true;
  },
};

/** In the order of `vela_field_type`. */
export const CODECS: readonly Codec[] = [
  bool,
  scalar<number>(
    "int32",
    4,
    "Int32",
    (value) => typeof value === "number" && value === (value | 0),
  ),
  scalar<number>(
    "uint32",
    4,
    "Uint32",
    (value) => typeof value === "number" && value === value >>> 0,
  ),
  scalar<bigint>(
    "int64",
    8,
    "BigInt64",
    (value) => typeof value === "bigint" && value === BigInt.asIntN(64, value),
  ),
  scalar<bigint>(
    "uint64",
    8,
    "BigUint64",
    (value) => typeof value === "bigint" && value === BigInt.asUintN(64, value),
  ),
  float,
  scalar("double", 8, "Float64", (value) => typeof value === "number"),
  vector("vec2", ["x", "y"]),
  vector("vec3", ["x", "y", "z"]),
  vector("vec4", ["x", "y", "z", "w"]),
  vector("quat", ["x", "y", "z", "w"]),
  text,
  uuid,
  handle("node"),
  handle("asset"),
];
