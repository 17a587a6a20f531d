/** The picture, and the values that shaders read. These need an app. */
import { engineModule, runtime } from "../runtime/native";
import { type Asset, type AssetSource, toAsset } from "./assets";
import { type Vec2, type Vec3, vec3 } from "./math";
import type { Node } from "./node";

const engine = engineModule<{
  setValue(path: string, numbers: Float32Array): void;
  value(path: string): Uint8Array;
  setNodeValue(node: Node, name: string, numbers: Float32Array): void;
  size(): Vec3;
  setSky(sky: Asset | null): void;
  setBackground(enabled: boolean, color: Vec3): void;
  rayAt(camera: Node, pixel: Vec3, ray: Float32Array): boolean;
  pixelOf(camera: Node, point: Vec3): Vec3;
}>("render");

export type ShaderValue = number | readonly number[] | Vec2;

function numbersOf(value: ShaderValue): Float32Array {
  if (typeof value === "number") return Float32Array.of(value);
  return Float32Array.from(
    "x" in value
      ? ["x", "y", "z", "w"].flatMap(
          (axis) => (Reflect.get(value, axis) as number | undefined) ?? [],
        )
      : value,
  );
}

export function setNodeValue(node: Node, name: string, value: ShaderValue | null): void {
  engine.setNodeValue(node, name, numbersOf(value ?? []));
}

export const view = {
  /** In pixels. */
  get size(): Vec2 {
    const { x, y } = engine.size();
    return { x, y };
  },
  /** Sets a shader global, such as "/fog/density". */
  setValue(path: string, value: ShaderValue): void {
    engine.setValue(path, numbersOf(value));
  },
  /** Empty if there is none. */
  value(path: string): number[] {
    return [...new Float32Array(engine.value(path).buffer)];
  },
  setSky(sky: AssetSource | null): void {
    engine.setSky(toAsset(sky));
  },
  /** A linear colour in place of the sky's picture. */
  setBackground(color: readonly [red: number, green: number, blue: number] | null): void {
    engine.setBackground(color !== null, color ? vec3(...color) : vec3());
  },
  /** `null` outside the camera's rectangle. */
  rayAt(camera: Node, pixel: Vec2): { origin: Vec3; direction: Vec3 } | null {
    const ray = new Float32Array(6);
    return engine.rayAt(camera, vec3(pixel.x, pixel.y), ray)
      ? { origin: vec3(...ray.subarray(0, 3)), direction: vec3(...ray.subarray(3)) }
      : null;
  },
  /** `null` if the camera does not see the point. */
  pixelOf(camera: Node, point: Vec3): Vec2 | null {
    const { x, y, z: isSeen } = engine.pixelOf(camera, point);
    return isSeen ? { x, y } : null;
  },
};

/** Makes this frame the game's last. */
export function quit(): void {
  runtime.quit();
}
