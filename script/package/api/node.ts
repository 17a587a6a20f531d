/** A node of the scene. */
import { Handle, Handles, handles } from "../runtime/handles";
import { changes, engineModule } from "../runtime/native";
import { Animation } from "./animation";
import { Asset, type AssetSource, toAsset } from "./assets";
import { component, type ComponentKey, type ValueOf } from "./components";
import type { Quat, Vec3 } from "./math";
import { outsideLoop } from "./query";
import { setNodeValue, type ShaderValue } from "./render";

export const engineNodes = engineModule<{
  exists(handle: Asset): boolean;
  find(from: Node | null, path: string): Node | null;
  findAll(from: Node | null, pattern: string): Uint8Array;
  findUuid(uuid: string): Node | null;
  uuid(node: Node): string | null;
  create(
    parent: Node | null,
    name: string,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    mesh: Asset | null,
    material: Asset | null,
    prefab: Asset | null,
    uuid: string,
  ): Node;
  clone(node: Node, parent: Node | null): Node;
  destroy(node: Node): void;
  name(node: Node): string;
  setName(node: Node, name: string): void;
  path(node: Node): string;
  parent(node: Node): Node | null;
  setParent(node: Node, parent: Node | null, keepWorld: boolean): void;
  firstChild(node: Node | null): Node | null;
  nextSibling(node: Node): Node | null;
  position(node: Node): Vec3;
  rotation(node: Node): Quat;
  scale(node: Node): Vec3;
  worldPosition(node: Node): Vec3;
  worldMatrix(node: Node, matrix: Float32Array): void;
  setPosition(node: Node, position: Vec3): void;
  setRotation(node: Node, rotation: Quat): void;
  setScale(node: Node, scale: Vec3): void;
  translate(node: Node, offset: Vec3): void;
  rotate(node: Node, axis: Vec3, radians: number): void;
  lookAt(node: Node, target: Vec3): void;
  isEnabled(node: Node): boolean;
  setEnabled(node: Node, enabled: boolean): void;
  setLayers(node: Node, layers: number): void;
}>("nodes");

const attachments = engineModule<{ attach(node: Node, script: Asset | null): void }>("attachments");

export function childrenOf(parent: Node | null): Node[] {
  const children: Node[] = [];
  for (let child = engineNodes.firstChild(parent); child; child = engineNodes.nextSibling(child))
    children.push(child);
  return children;
}

/** Once it has been destroyed, all but `alive` and `destroy` throw. */
export class Node extends Handle {
  get alive(): boolean {
    return engineNodes.exists(new Asset(this.index, this.generation));
  }
  get name(): string {
    return engineNodes.name(this);
  }
  set name(name: string) {
    engineNodes.setName(this, name);
  }
  get path(): string {
    return engineNodes.path(this);
  }
  get uuid(): string | null {
    return engineNodes.uuid(this);
  }
  /** False if it or any ancestor is disabled. A disabled node's scripts are not updated. */
  get enabled(): boolean {
    return engineNodes.isEnabled(this);
  }
  set enabled(enabled: boolean) {
    engineNodes.setEnabled(this, enabled);
  }
  /** A mask of visibility layers. Zero makes it inherit. */
  setLayers(layers: number): void {
    engineNodes.setLayers(this, layers);
  }

  get parent(): Node | null {
    return engineNodes.parent(this);
  }
  setParent(parent: Node | null, { keepWorld = false } = {}): void {
    engineNodes.setParent(this, parent, keepWorld);
  }
  get children(): Node[] {
    return childrenOf(this);
  }
  /** By a path such as "Turret/Gun" or "../Door". */
  find(path: string): Node | null {
    return engineNodes.find(this, path);
  }
  /** By a pattern, in which `*` and `?` match within a name, and `**` any number of levels. */
  findAll(pattern: string): Node[] {
    return nodes.list(engineNodes.findAll(this, pattern));
  }
  clone(parent: Node | null = this.parent): Node {
    changes.possible = true;
    return engineNodes.clone(this, parent);
  }
  /** With all below it. */
  destroy(): void {
    changes.possible = true;
    outsideLoop(() => this.alive && engineNodes.destroy(this));
  }

  /** Relative to the parent, as are the next two. Each gives a copy that cannot be changed. */
  get position(): Vec3 {
    return engineNodes.position(this);
  }
  set position(position: Vec3) {
    engineNodes.setPosition(this, position);
  }
  get rotation(): Quat {
    return engineNodes.rotation(this);
  }
  set rotation(rotation: Quat) {
    engineNodes.setRotation(this, rotation);
  }
  get scale(): Vec3 {
    return engineNodes.scale(this);
  }
  set scale(scale: Vec3) {
    engineNodes.setScale(this, scale);
  }
  get worldPosition(): Vec3 {
    return engineNodes.worldPosition(this);
  }
  /** Three rows of four, with the translation last in each. */
  get worldMatrix(): Float32Array {
    const matrix = new Float32Array(12);
    engineNodes.worldMatrix(this, matrix);
    return matrix;
  }
  translate(offset: Vec3): void {
    engineNodes.translate(this, offset);
  }
  rotate(axis: Vec3, radians: number): void {
    engineNodes.rotate(this, axis, radians);
  }
  /** Turns its -Z towards a point in the world. */
  lookAt(target: Vec3): void {
    engineNodes.lookAt(this, target);
  }

  has(key: ComponentKey): boolean {
    return component(key).isOn(this);
  }
  /** A copy of a component's fields. */
  get<Key extends ComponentKey>(key: Key): ValueOf<Key> | undefined {
    return component(key).read(this);
  }
  /** Adds the component if need be, and changes the fields that are given. */
  set<Key extends ComponentKey>(key: Key, values: Partial<ValueOf<Key>> = {}): void {
    component(key).write(this, values);
  }
  remove(key: ComponentKey): void {
    component(key).removeFrom(this);
  }

  /** The script starts once it has loaded, and the caller has returned. */
  attach(script: AssetSource): void {
    changes.possible = true;
    attachments.attach(this, toAsset(script));
  }
  detach(script: AssetSource): void {
    const asset = toAsset(script);
    const source = this.get("script")?.source.map((held) => (held === asset ? null : held));
    if (source) this.set("script", { source });
  }

  get animation(): Animation {
    return new Animation(this);
  }
  /** Gives its mesh a shader value of its own, such as "base_color". `null` takes that away. */
  setValue(name: string, value: ShaderValue | null): void {
    setNodeValue(this, name, value);
  }

  override toString(): string {
    return `Node(${this.alive ? this.path : "destroyed"})`;
  }
}

export const nodes = new Handles(Node);
handles.node = nodes;
