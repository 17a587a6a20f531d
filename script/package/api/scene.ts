/** Finding and making nodes. */
import { changes, engineModule } from "../runtime/native";
import { type AssetSource, toAsset } from "./assets";
import type { Components } from "./components";
import { type Quat, quat, type Vec3, vec3 } from "./math";
import { childrenOf, engineNodes, type Node, nodes } from "./node";
import { query } from "./query";

/** @internal */
export type Cast = (
  origin: Vec3,
  direction: Vec3,
  length: number,
  layers: number,
  ignore: Node | null,
  hit: Float32Array,
) => Node | null;

const space = engineModule<{
  cast: Cast;
  inSphere(center: Vec3, radius: number, layers: number): Uint8Array;
  inBox(min: Vec3, max: Vec3, layers: number): Uint8Array;
}>("space");

export interface NodeOptions {
  name?: string;
  parent?: Node | null;
  position?: Vec3;
  rotation?: Quat;
  scale?: Vec3;
  mesh?: AssetSource;
  material?: AssetSource;
  /** Its nodes become children once it has loaded, and follow its reloads. */
  prefab?: AssetSource;
  camera?: Partial<Components["camera"]>;
  light?: Partial<Components["light"]>;
  script?: AssetSource;
  uuid?: string;
}

export interface RayOptions {
  /** Metres. Default: no limit. */
  length?: number;
  layers?: number;
  /** It passes through this node and those below it. */
  ignore?: Node;
}

export interface Hit {
  node: Node;
  distance: number;
  point: Vec3;
  normal: Vec3;
}

/** @internal */
export function readHit(ask: (hit: Float32Array) => Node | null): Hit | null {
  const hit = new Float32Array(7);
  const node = ask(hit);
  return (
    node && {
      node,
      distance: hit[0]!,
      point: vec3(...hit.subarray(1, 4)),
      normal: vec3(...hit.subarray(4)),
    }
  );
}

export const scene = {
  /** The nodes that have no parent. */
  get children(): Node[] {
    return childrenOf(null);
  },
  find(path: string): Node | null {
    return engineNodes.find(null, path);
  },
  findAll(pattern: string): Node[] {
    return nodes.list(engineNodes.findAll(null, pattern));
  },
  findUuid(uuid: string): Node | null {
    return engineNodes.findUuid(uuid);
  },

  create(options: NodeOptions = {}): Node {
    const {
      parent = null,
      name = "",
      position = vec3(),
      rotation = quat(),
      scale = vec3(1, 1, 1),
      uuid = "",
    } = options;
    const node = engineNodes.create(
      parent,
      name,
      position,
      rotation,
      scale,
      toAsset(options.mesh),
      toAsset(options.material),
      toAsset(options.prefab),
      uuid,
    );
    try {
      if (options.camera) node.set("camera", options.camera);
      if (options.light)
        node.set("light", { color: vec3(1, 1, 1), intensity: 3, ...options.light });
      if (options.script) node.attach(options.script);
    } catch (error) {
      node.destroy();
      throw error;
    }
    if (options.prefab) changes.possible = true;
    return node;
  },

  /** The enabled nodes that hold some components, as `{transform: "write", velocity: "read"}`. */
  query,

  /** The nearest triangle that a ray hits. */
  raycast(
    origin: Vec3,
    direction: Vec3,
    { length = 0, layers = 0, ignore }: RayOptions = {},
  ): Hit | null {
    return readHit((hit) => space.cast(origin, direction, length, layers, ignore ?? null, hit));
  },
  /** The nodes whose meshes' bounding boxes touch it. */
  inSphere(center: Vec3, radius: number, layers = 0): Node[] {
    return nodes.list(space.inSphere(center, radius, layers));
  },
  inBox(min: Vec3, max: Vec3, layers = 0): Node[] {
    return nodes.list(space.inBox(min, max, layers));
  },
};
