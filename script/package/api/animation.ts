/** The clips of a rig: a node that was made from a prefab which has some. */
import { engineModule } from "../runtime/native";
import type { Vec4 } from "./math";
import type { Node } from "./node";

const engine = engineModule<{
  play(rig: Node, name: string, numbers: Vec4, loop: boolean, restart: boolean, mix: boolean): void;
  stop(rig: Node, fade: number): void;
  seek(rig: Node, name: string, time: number): void;
  pause(rig: Node, name: string, paused: boolean): void;
  setSpeed(rig: Node, name: string, speed: number): void;
  setWeight(rig: Node, name: string, weight: number, fade: number): void;
  state(rig: Node, name: string, numbers: Float32Array): boolean;
  clipName(rig: Node, position: number): string | null;
  setMorphWeights(node: Node, weights: Float32Array): void;
}>("animation");

/** As `vela_play_desc`. Times are in seconds. */
export interface PlayOptions {
  loop?: boolean;
  restart?: boolean;
  mix?: boolean;
  fade?: number;
  speed?: number;
  time?: number;
  weight?: number;
}

export interface Playback {
  time: number;
  duration: number;
  speed: number;
  weight: number;
  loop: boolean;
  paused: boolean;
  finished: boolean;
}

/** With no name, `play` means the first clip, and the others the one last played. */
export class Animation {
  /** @internal */
  constructor(private readonly rig: Node) {}

  get clips(): string[] {
    const names: string[] = [];
    for (let name; (name = engine.clipName(this.rig, names.length)) !== null;) names.push(name);
    return names;
  }
  play(
    name = "",
    {
      loop = false,
      restart = false,
      mix = false,
      fade = 0,
      speed = 1,
      time = 0,
      weight = 1,
    }: PlayOptions = {},
  ): void {
    engine.play(this.rig, name, { x: fade, y: speed, z: time, w: weight }, loop, restart, mix);
  }
  stop(fade = 0): void {
    engine.stop(this.rig, fade);
  }
  seek(time: number, name = ""): void {
    engine.seek(this.rig, name, time);
  }
  pause(paused = true, name = ""): void {
    engine.pause(this.rig, name, paused);
  }
  setSpeed(speed: number, name = ""): void {
    engine.setSpeed(this.rig, name, speed);
  }
  setWeight(weight: number, fade = 0, name = ""): void {
    engine.setWeight(this.rig, name, weight, fade);
  }
  /** `null` if it is not playing. */
  state(name = ""): Playback | null {
    const numbers = new Float32Array(7);
    if (!engine.state(this.rig, name, numbers)) return null;
    const [time = 0, duration = 0, speed = 0, weight = 0, loop, paused, finished] = numbers;
    return { time, duration, speed, weight, loop: !!loop, paused: !!paused, finished: !!finished };
  }
  /** Of the node's own mesh. */
  setMorphWeights(weights: readonly number[]): void {
    engine.setMorphWeights(this.rig, Float32Array.from(weights));
  }
}
