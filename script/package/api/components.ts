/** Components of any type, through the field descriptions that C or a script gave them. */
import { inspect } from "../runtime/inspect";
import { changes, engineModule } from "../runtime/native";
import type { Asset } from "./assets";
import { type Codec, CODECS, type FieldValues } from "./fields";
import type { Quat, Vec2, Vec3, Vec4 } from "./math";
import type { Node } from "./node";
import type { Emitter } from "./particles";

const engine = engineModule<{
  find(name: string): Vec3;
  field(component: number, position: number, shape: Uint32Array): string;
  defineComponent(name: string, fields: string, shapes: Uint32Array, initial: Uint8Array): void;
  get(node: Node, component: number, value: Uint8Array): boolean;
  add(node: Node, component: number, value: Uint8Array): void;
  set(node: Node, component: number, value: Uint8Array): void;
  remove(node: Node, component: number): void;
}>("components");

/** The types of components by name. Add those of your C code by augmenting this interface. */
export interface Components {
  transform: { position: Vec3; rotation: Quat; scale: Vec3 };
  mesh: { mesh: Asset | null; material: Asset | null };
  sound: {
    sound: Asset | null;
    volume: number;
    pitch: number;
    loop: boolean;
    everywhere: boolean;
    group: number;
    priority: number;
    fade_in: number;
    near_distance: number;
    far_distance: number;
  };
  camera: {
    field_of_view: number;
    orthographic_height: number;
    near_distance: number;
    far_distance: number;
    layers: number;
    priority: number;
    clear: number;
    clear_color: Vec3;
    viewport: Vec4;
    target: Asset | null;
    design_size: Vec2;
    fit: number;
    exposure: number;
    no_post: boolean;
  };
  /** `type` is 0 for a sun, 1 for a point and 2 for a spot. */
  light: {
    type: number;
    color: Vec3;
    intensity: number;
    range: number;
    inner_cone: number;
    outer_cone: number;
    shadow: number;
  };
  /** `type` is 0 for a mesh, 1 for a box, 2 for a sphere, 3 for a capsule and 4 for none. */
  collider: {
    type: number;
    size: Vec3;
    radius: number;
    height: number;
    center: Vec3;
    mesh: Asset | null;
    layers: number;
    trigger: boolean;
    senses: number;
  };
  character: {
    radius: number;
    height: number;
    step_height: number;
    slope_limit: number;
    gravity: number;
    layers: number;
    blocked_by: number;
    walk: Vec3;
    velocity: Vec3;
    grounded: boolean;
    hit_ceiling: boolean;
    crushed: boolean;
    ground: Node | null;
    wall: Node | null;
    ground_normal: Vec3;
    wall_normal: Vec3;
    motion: Vec3;
    turn: number;
  };
  emitter: Emitter;
  script: { source: (Asset | null)[] };
}

export type ComponentKey = string | Component<object>;
export type ValueOf<Key> =
  Key extends Component<infer Value>
    ? Value
    : Key extends keyof Components
      ? Components[Key]
      : Record<string, unknown>;

interface Field {
  readonly codec: Codec;
  readonly offset: number;
  readonly count: number;
}

function isList({ codec, count }: Field): boolean {
  return count > 1 && codec.name !== "text";
}

function typeOf(field: Field): string {
  return field.count > 1 ? `${field.codec.name}[${field.count}]` : field.codec.name;
}

function readField(view: DataView, field: Field): unknown {
  const { codec, offset, count } = field;
  return isList(field)
    ? Array.from({ length: count }, (_, i) => codec.read(view, offset + i * codec.size, 1))
    : codec.read(view, offset, count);
}

/** A list may be shorter than its field, and leaves the rest as it is. */
function writeField(view: DataView, field: Field, value: unknown): boolean {
  const { codec, offset, count } = field;
  if (!isList(field)) return codec.write(view, offset, value, count);
  return (
    Array.isArray(value) &&
    value.length <= count &&
    value.every((item, i) => codec.write(view, offset + i * codec.size, item, 1))
  );
}

function writeFields(
  name: string,
  fields: Map<string, Field>,
  view: DataView,
  values: object,
): void {
  for (const key in values) {
    const field = fields.get(key);
    const value: unknown = values[key as keyof object];
    if (!field)
      throw new TypeError(
        `'${name}' has no field '${key}', only: ${[...fields.keys()].join(", ")}`,
      );
    if (!writeField(view, field, value))
      throw new TypeError(
        `${name}.${key} is ${typeOf(field)}, which cannot hold ${inspect(value)}`,
      );
  }
}

export class Component<Value = Record<string, unknown>> {
  /** @internal */
  readonly fields = new Map<string, Field>();
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  /** @internal */
  constructor(
    readonly name: string,
    /** @internal */ readonly index: number,
    /** In bytes. */ readonly size: number,
    fieldCount: number,
  ) {
    this.bytes = new Uint8Array(new ArrayBuffer(size));
    this.view = new DataView(this.bytes.buffer);
    const shape = new Uint32Array(3);
    for (let i = 0; i < fieldCount; i++)
      this.fields.set(engine.field(index, i, shape), {
        codec: CODECS[shape[0]!]!,
        offset: shape[1]!,
        count: shape[2]!,
      });
  }

  /** How far apart its values are in a run's `floats`. */
  get stride(): number {
    return this.size / 4;
  }

  /** Where a field begins within a value, in a run's `floats`. */
  offset(name: keyof Value & string): number {
    const field = this.fields.get(name);
    if (!field) throw new TypeError(`'${this.name}' has no field '${name}'`);
    return field.offset / 4;
  }

  /** @internal */
  isOn(node: Node): boolean {
    return engine.get(node, this.index, this.bytes);
  }

  /** @internal */
  read(node: Node): Value | undefined {
    if (!this.isOn(node)) return undefined;
    const value: Record<string, unknown> = {};
    for (const [name, field] of this.fields) value[name] = readField(this.view, field);
    return value as Value;
  }

  /** @internal A value that is zero but for these fields. It lasts until the next call. */
  encode(values: object): Uint8Array {
    this.bytes.fill(0);
    writeFields(this.name, this.fields, this.view, values);
    return this.bytes;
  }

  /** @internal */
  write(node: Node, values: object): void {
    const isHeld = this.isOn(node);
    writeFields(this.name, this.fields, this.view, values);
    changes.possible ||= this.name === "script";
    if (isHeld) engine.set(node, this.index, this.bytes);
    else engine.add(node, this.index, this.bytes);
  }

  /** @internal */
  removeFrom(node: Node): void {
    changes.possible ||= this.name === "script";
    engine.remove(node, this.index);
  }
}

const known = new Map<string, Component<object>>();

function find(name: string): Component<object> | undefined {
  if (!known.has(name)) {
    const { x: index, y: size, z: fieldCount } = engine.find(name);
    if (index >= 0) known.set(name, new Component(name, index, size, fieldCount));
  }
  return known.get(name);
}

/** The component of that name. Throws if there is none. */
export function component<Key extends ComponentKey>(key: Key): Component<ValueOf<Key>> {
  const found = key instanceof Component ? key : find(key);
  if (!found) throw new Error(`there is no component '${key as string}'`);
  return found as Component<ValueOf<Key>>;
}

/** "float[4]" is a list. For "text[32]" the number counts bytes, with the zero at the end. */
export type FieldType = Exclude<keyof FieldValues, "text"> | `${keyof FieldValues}[${number}]`;

type FieldValue<Type> = Type extends `text[${number}]`
  ? string
  : Type extends `${infer Item extends keyof FieldValues}[${number}]`
    ? FieldValues[Item][]
    : Type extends keyof FieldValues
      ? FieldValues[Type]
      : never;
type Values<Types> = { -readonly [Name in keyof Types]: FieldValue<Types[Name]> };

/** As a C compiler would lay out the struct. */
function layOut(types: Record<string, string>): { fields: Map<string, Field>; size: number } {
  const fields = new Map<string, Field>();
  const roundUp = (size: number, step: number) => Math.ceil(size / step) * step;
  let size = 0;
  let alignment = 1;
  for (const [name, type] of Object.entries(types)) {
    const [, item, count = "1"] = /^(\w+)(?:\[([1-9]\d{0,4})\])?$/.exec(type) ?? [];
    const codec = CODECS.find((candidate) => candidate.name === item);
    if (!codec || type === "text" || !/^[^\n]+$/.test(name))
      throw new TypeError(`the field '${name}' cannot have the type '${type}'`);
    fields.set(name, { codec, offset: roundUp(size, codec.alignment), count: Number(count) });
    size = roundUp(size, codec.alignment) + codec.size * Number(count);
    alignment = Math.max(alignment, codec.alignment);
  }
  return { fields, size: roundUp(size, alignment) };
}

function signature(fields: Map<string, Field>): string {
  return [...fields].map(([name, field]) => `${name}: ${typeOf(field)}`).join(", ");
}

/**
 * Registers a component, which C, prefabs and other scripts then have too. With no fields it is a
 * tag. Defining it again, as a reload does, gives the same one, and throws if its fields differ.
 */
export function defineComponent<Types extends Record<string, FieldType>>(
  name: string,
  types: Types,
  initial: Partial<Values<Types>> = {},
): Component<Values<Types>> {
  const { fields, size } = layOut(types);
  if (!find(name)) {
    const view = new DataView(new ArrayBuffer(size));
    for (const field of fields.values())
      if (typeOf(field) === "quat") view.setFloat32(field.offset + 12, 1, true);
    writeFields(name, fields, view, initial);
    const shapes = [...fields.values()].flatMap(({ codec, offset, count }) => [
      CODECS.indexOf(codec),
      offset,
      count,
    ]);
    engine.defineComponent(
      name,
      [...fields.keys()].join("\n"),
      Uint32Array.from(shapes),
      new Uint8Array(view.buffer),
    );
  }
  const found = find(name)!;
  if (signature(found.fields) !== signature(fields))
    throw new Error(
      `the component '${name}' is {${signature(found.fields)}}: restart the game to change it`,
    );
  return found as Component<Values<Types>>;
}
