/** Keeps the instances in step with the component "script". */
import type { Asset } from "../api/assets";
import { type Node, nodes } from "../api/node";
import { Instance } from "./instance";
import { changes, engineModule } from "./native";
import { Program } from "./program";

const engine = engineModule<{ countChanges(): number; takeChanges(): Uint8Array }>("attachments");

const programs = new Map<Asset, Program>();
/** By number, since a destroyed node's object is forgotten when its index is used again. */
const attached = new Map<number, { node: Node; instances: Map<Program, Instance> }>();

function programOf(asset: Asset): Program {
  const program = programs.get(asset) ?? new Program(asset);
  programs.set(asset, program);
  return program;
}

function detach(index: number, kept: Set<Program>): void {
  const instances = attached.get(index)?.instances;
  for (const [program, instance] of instances ?? []) {
    if (kept.has(program)) continue;
    instances!.delete(program);
    program.instances.delete(instance);
    instance.end();
  }
  if (!kept.size) attached.delete(index);
}

function follow(node: Node): void {
  if (attached.get(node.index)?.node.alive === false) detach(node.index, new Set());
  if (!node.alive) return;
  const wanted = new Set(
    node
      .get("script")
      ?.source.filter((asset) => asset !== null)
      .map(programOf),
  );
  detach(node.index, wanted);
  if (!wanted.size) return;
  const instances = attached.get(node.index)?.instances ?? new Map<Program, Instance>();
  attached.set(node.index, { node, instances });
  const enabled = !node.has("disabled");
  for (const program of wanted) {
    const instance = instances.get(program) ?? new Instance(node, program.path);
    instances.set(program, instance);
    program.instances.add(instance);
    instance.setEnabled(enabled);
    instance.use(program.script);
  }
}

export function pollPrograms(): void {
  for (const [asset, program] of programs) {
    if (program.poll()) continue;
    programs.delete(asset);
    program.dispose();
  }
}

export function countStop(path: string | undefined, inCallback: boolean): void {
  for (const program of programs.values()) if (program.path === path) program.countStop(inCallback);
}

/** Queues what the changes call for. */
export function followChanges(): void {
  changes.possible = false;
  const count = engine.countChanges();
  if (count === 0) return;
  const known = programs.size;
  for (const node of nodes.list(engine.takeChanges())) follow(node);
  if (count < 0) for (const { node } of attached.values()) follow(node);
  if (programs.size !== known) pollPrograms();
}

export function detachAll(): void {
  for (const index of attached.keys()) detach(index, new Set());
  for (const program of programs.values()) program.dispose();
}
