/** An emitter is the component `emitter`. This is the rest. */
import { engineModule } from "../runtime/native";
import type { Asset } from "./assets";
import { component } from "./components";
import type { Vec3, Vec4 } from "./math";
import type { Node } from "./node";

const engine = engineModule<{
  burst(emitter: Uint8Array, position: Vec3, count: number): void;
  burstFrom(node: Node, count: number): void;
  count(node: Node | null): number;
  clear(): void;
}>("particles");

type Varied = "lifetime" | "speed" | "size" | "brightness";
type Births = "rate" | "rate_per_metre" | "burst" | "burst_interval" | "duration" | "seed";
type Motion = "radius" | "lifetime" | "spread" | "speed" | "inherit" | "drag" | "turbulence";
type Looks = "spin" | "fade_in" | "fade_out" | "stretch" | "billow" | "softness" | "layers";
type OverLife<Name extends string> = Name | `middle_${Name}` | `end_${Name}`;

/** As `vela_emitter`. `shape` is 0 for a sphere, 1 for a disc, 2 for a ring and 3 for a box. */
export type Emitter = Record<Births | Motion | Looks | `${Varied}_variation`, number> &
  Record<OverLife<"size"> | "shape" | "columns" | "rows" | "frame_rate", number> &
  Record<"stopped" | "prewarm" | "local" | "additive" | "lit" | "flat", boolean> &
  Record<"box" | "direction" | "gravity", Vec3> &
  Record<OverLife<"color">, Vec4> &
  Record<"texture" | "mesh", Asset | null>;

export const particles = {
  /** Throws some out at a place in the world, with nothing to clean up. */
  burst(emitter: Partial<Emitter>, position: Vec3, count: number): void {
    engine.burst(component("emitter").encode(emitter), position, count);
  },
  /** The same from a node's emitter, even a stopped one. */
  burstFrom(node: Node, count: number): void {
    engine.burstFrom(node, count);
  },
  /** How many were born less than their `lifetime` ago, from a node or in the whole scene. */
  count(node?: Node): number {
    return engine.count(node ?? null);
  },
  clear(): void {
    engine.clear();
  },
};
