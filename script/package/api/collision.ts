/** Colliders and characters are the components `collider` and `character`. This is the rest. */
import { engineModule } from "../runtime/native";
import { type Quat, quat, type Vec3, vec3 } from "./math";
import { type Node, nodes } from "./node";
import { type Cast, type Hit, type RayOptions, readHit } from "./scene";

type ProbeValues = [Vec3, number, number, Vec3, Quat, number, Node | null, boolean];

const engine = engineModule<{
  step(dt: number): Uint8Array;
  cast: Cast;
  sweep(...values: [...ProbeValues, Vec3, Float32Array]): Node | null;
  overlap(...values: ProbeValues): Uint8Array;
}>("collision");

/** A box if it has a `size`, otherwise a capsule if it has a `height`, otherwise a sphere. */
export interface Probe {
  center: Vec3;
  radius?: number;
  height?: number;
  size?: Vec3;
  rotation?: Quat;
  layers?: number;
  /** It passes through this node and those below it. */
  ignore?: Node;
  /** It finds triggers too. */
  triggers?: boolean;
}

const PHASES = ["enter", "stay", "leave"] as const;

/** After a "leave", either node may no longer be alive. */
export interface Touch {
  phase: (typeof PHASES)[number];
  trigger: Node;
  other: Node;
}

function valuesOf(probe: Probe): ProbeValues {
  const { radius = 0, height = 0, size = vec3(), rotation = quat(), layers = 0 } = probe;
  return [
    probe.center,
    radius,
    height,
    size,
    rotation,
    layers,
    probe.ignore ?? null,
    probe.triggers ?? false,
  ];
}

export const collision = {
  /** Moves every character, and returns what touches the triggers. Call it from one script only. */
  step(dt: number): Touch[] {
    const words = new Int32Array(engine.step(dt).buffer);
    const nodeAt = (at: number) =>
      words[at + 2]
        ? nodes.get(words[at]!, words[at + 1]!)!
        : nodes.recall(words[at]!, words[at + 1]!);
    const touches: Touch[] = [];
    for (let at = 0; at < words.length; at += 7)
      touches.push({ phase: PHASES[words[at + 6]!]!, trigger: nodeAt(at), other: nodeAt(at + 3) });
    return touches;
  },
  raycast(
    origin: Vec3,
    direction: Vec3,
    { length = 0, layers = 0, ignore }: RayOptions = {},
  ): Hit | null {
    return readHit((hit) => engine.cast(origin, direction, length, layers, ignore ?? null, hit));
  },
  sweep(probe: Probe, motion: Vec3): Hit | null {
    return readHit((hit) => engine.sweep(...valuesOf(probe), motion, hit));
  },
  overlap(probe: Probe): Node[] {
    return nodes.list(engine.overlap(...valuesOf(probe)));
  },
};
