/** Assets: the only files that a script can reach. */
import { Handle, Handles, handles } from "../runtime/handles";
import { engineModule } from "../runtime/native";
import { poll } from "../runtime/timers";
import { type Vec3, vec3, type Vec4 } from "./math";

export const enum LoadState {
  Unloaded,
  Loading,
  Ready,
  Failed,
}

export const engineAssets = engineModule<{
  load(path: string): Asset;
  loadNow(asset: Asset): void;
  release(asset: Asset): void;
  state(asset: Asset): LoadState;
  revision(asset: Asset): number;
  failure(asset: Asset): string | null;
  progress(asset: Asset): number;
  path(asset: Asset): string;
  type(asset: Asset): string | null;
  bytes(asset: Asset): Uint8Array;
  text(asset: Asset): string;
  shape(name: string, size: Vec3): Asset;
  material(
    color: Vec4,
    metallic: number,
    roughness: number,
    emissive: Vec3,
    unlit: boolean,
    texture: Asset | null,
  ): Asset;
}>("assets");

/** Scripts hold one reference to each of these, between them. */
const held = new Set<Asset>();

export class Asset extends Handle {
  /** "" for one that was made at run time. */
  get path(): string {
    return engineAssets.path(this);
  }
  /** Such as "prefab", "mesh", "texture", "raw" or "script". */
  get type(): string | null {
    return engineAssets.type(this);
  }
  get state(): "unloaded" | "loading" | "ready" | "failed" {
    return (["unloaded", "loading", "ready", "failed"] as const)[engineAssets.state(this)];
  }
  /** From 0 to 1. */
  get progress(): number {
    return engineAssets.progress(this);
  }
  /** Changes when it is reloaded. */
  get revision(): number {
    return engineAssets.revision(this);
  }
  /** A copy of a raw file, such as a .json, .txt or .csv. */
  bytes(): Uint8Array {
    return engineAssets.bytes(this);
  }
  text(): string {
    return engineAssets.text(this).replace(/^\ufeff/, "");
  }
  json(): unknown {
    return JSON.parse(this.text());
  }
  /** Gives back the scripts' reference. It is freed once nothing else needs it. */
  release(): void {
    if (held.delete(this)) engineAssets.release(this);
  }
  override toString(): string {
    return `Asset(${this.path || (this.type ?? "gone")})`;
  }
}

export const assetHandles = new Handles(Asset);
handles.asset = assetHandles;

function hold(asset: Asset): Asset {
  if (held.has(asset)) engineAssets.release(asset);
  held.add(asset);
  return asset;
}

/** An asset, or its path, which is then requested. */
export type AssetSource = Asset | string;

export function toAsset(source: AssetSource | null | undefined): Asset | null {
  return typeof source === "string" ? assets.request(source) : (source ?? null);
}

/** Colours are linear. With an alpha below one, it is blended. */
export interface MaterialOptions {
  color?: readonly [red: number, green: number, blue: number, alpha?: number];
  emissive?: readonly [red: number, green: number, blue: number];
  texture?: AssetSource;
  metallic?: number;
  roughness?: number;
  unlit?: boolean;
}

/** Paths are as in C: "/models/ship.glb", "/models/ship.glb#mesh/Hull", or "uuid:" and a UUID. */
export const assets = {
  /** Starts to load it, and returns at once. Nodes can use it straight away. */
  request(path: string): Asset {
    return hold(engineAssets.load(path));
  },
  load(path: string): Promise<Asset> {
    return new Promise((resolve, reject) => {
      const asset = assets.request(path);
      const error = new Error(); // Made now, so that its stack is the caller's.
      const isDone = () => {
        const state = engineAssets.state(asset);
        if (state === LoadState.Ready) resolve(asset);
        else if (state !== LoadState.Loading)
          reject(
            Object.assign(error, {
              message: engineAssets.failure(asset) ?? `${path} was released`,
            }),
          );
        return state !== LoadState.Loading;
      };
      if (!isDone()) poll(isDone);
    });
  },
  /** Holds the frame up until it has loaded. */
  loadNow(path: string): Asset {
    const asset = assets.request(path);
    engineAssets.loadNow(asset);
    return asset;
  },
  createMaterial(options: MaterialOptions = {}): Asset {
    const [x, y, z, w = 1] = options.color ?? [1, 1, 1];
    const { metallic = 0, roughness = 0.6, emissive = [0, 0, 0], unlit = false } = options;
    return hold(
      engineAssets.material(
        { x, y, z, w },
        metallic,
        roughness,
        vec3(...emissive),
        unlit,
        toAsset(options.texture),
      ),
    );
  },
};

function shape(name: string, ...size: number[]): Asset {
  return hold(engineAssets.shape(name, vec3(...size)));
}

/** New meshes, centred on the origin with Y as their axis. Sizes are in metres. */
export const shapes = {
  box: (width = 1, height = width, depth = width) => shape("box", width, height, depth),
  plane: (width = 1, depth = width) => shape("plane", width, depth),
  sphere: (radius = 0.5) => shape("sphere", radius),
  cylinder: (radius = 0.5, height = 1) => shape("cylinder", radius, height),
  cone: (radius = 0.5, height = 1) => shape("cone", radius, height),
  capsule: (radius = 0.5, height = 2) => shape("capsule", radius, height),
  torus: (radius = 0.5, tubeRadius = 0.15) => shape("torus", radius, tubeRadius),
};
