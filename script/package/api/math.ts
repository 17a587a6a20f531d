/** Vectors and rotations are plain objects, which no function here changes. */
export interface Vec2 {
  readonly x: number;
  readonly y: number;
}
export interface Vec3 extends Vec2 {
  readonly z: number;
}
export interface Vec4 extends Vec3 {
  readonly w: number;
}
export type Quat = Vec4;

export function vec3(x = 0, y = 0, z = 0): Vec3 {
  return { x, y, z };
}
vec3.add = (a: Vec3, b: Vec3) => vec3(a.x + b.x, a.y + b.y, a.z + b.z);
vec3.subtract = (a: Vec3, b: Vec3) => vec3(a.x - b.x, a.y - b.y, a.z - b.z);
vec3.scale = (a: Vec3, by: number) => vec3(a.x * by, a.y * by, a.z * by);
vec3.dot = (a: Vec3, b: Vec3) => a.x * b.x + a.y * b.y + a.z * b.z;
vec3.cross = (a: Vec3, b: Vec3) =>
  vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
vec3.magnitude = (a: Vec3) => Math.sqrt(vec3.dot(a, a));
vec3.distance = (a: Vec3, b: Vec3) => vec3.magnitude(vec3.subtract(a, b));
/** Zero stays zero. */
vec3.normalize = (a: Vec3) => vec3.scale(a, 1 / (vec3.magnitude(a) || 1));
vec3.lerp = (a: Vec3, b: Vec3, share: number) =>
  vec3.add(a, vec3.scale(vec3.subtract(b, a), share));

export function quat(x = 0, y = 0, z = 0, w = 1): Quat {
  return { x, y, z, w };
}
quat.fromAxis = (axis: Vec3, radians: number): Quat => {
  const { x, y, z } = vec3.scale(vec3.normalize(axis), Math.sin(radians / 2));
  return quat(x, y, z, Math.cos(radians / 2));
};
/** Turns by `b`, then by `a`. */
quat.multiply = (a: Quat, b: Quat): Quat => {
  const { x, y, z } = vec3.add(vec3.cross(a, b), vec3.add(vec3.scale(b, a.w), vec3.scale(a, b.w)));
  return quat(x, y, z, a.w * b.w - vec3.dot(a, b));
};
quat.rotate = (rotation: Quat, point: Vec3): Vec3 => {
  const twice = vec3.scale(vec3.cross(rotation, point), 2);
  return vec3.add(vec3.add(point, vec3.scale(twice, rotation.w)), vec3.cross(rotation, twice));
};
