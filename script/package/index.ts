/** What scripts import from "vela". The host runs one copy of it, which all scripts share. */
export { app, saves } from "./api/app";
export { Asset, assets, type AssetSource, type MaterialOptions, shapes } from "./api/assets";
export type { Animation, Playback, PlayOptions } from "./api/animation";
export { collision, type Probe, type Touch } from "./api/collision";
export {
  type Component,
  component,
  type Components,
  defineComponent,
  type FieldType,
  type ValueOf,
} from "./api/components";
export { type Button, type Gamepad, type GamepadButton, input, type Key } from "./api/input";
export { type Quat, quat, type Vec2, type Vec3, vec3, type Vec4 } from "./api/math";
export { Node } from "./api/node";
export { type Emitter, particles } from "./api/particles";
export type { Access, Query, Run } from "./api/query";
export { quit, type ShaderValue, view } from "./api/render";
export { type Hit, type NodeOptions, type RayOptions, scene } from "./api/scene";
export {
  type MusicOptions,
  sound,
  type SoundGroup,
  type SoundOptions,
  type Voice,
} from "./api/sound";
export { reportError } from "./runtime/errors";
export { emit, keep, on, onDispose, onFrameEnd } from "./runtime/hooks";
export { defineScript, type Script, type Self } from "./runtime/instance";
export { nativeModule } from "./runtime/native";
export { nextFrame, time, wait } from "./runtime/timers";
