/** Sounds and music, as in `sound.h`. Times are in seconds. */
import { engineModule } from "../runtime/native";
import { type Asset, type AssetSource, toAsset } from "./assets";
import { type Vec3, vec3 } from "./math";
import type { Node } from "./node";

const engine = engineModule<{
  play(
    sound: Asset | null,
    numbers: Vec3,
    ranges: Vec3,
    loop: boolean,
    group: number,
    node: Node | null,
    placed: boolean,
    position: Vec3,
  ): number;
  playMusic(sound: Asset | null, volume: number, fade: number, once: boolean): number;
  stopMusic(fade: number): void;
  isPlaying(voice: number): boolean;
  time(voice: number): number;
  stopVoice(voice: number, fade: number): void;
  pauseVoice(voice: number, paused: boolean): void;
  setVoiceVolume(voice: number, volume: number): void;
  setVoicePitch(voice: number, pitch: number): void;
  volume(group: number): number;
  setVolume(group: number, volume: number): void;
  pause(group: number, paused: boolean): void;
  stop(group: number, fade: number): void;
  setListener(node: Node | null): void;
}>("sound");

const GROUPS = ["effects", "music", "ambience", "speech", "interface", "master"] as const;
export type SoundGroup = (typeof GROUPS)[number];

function groupNumber(group: SoundGroup): number {
  if (!GROUPS.includes(group)) throw new TypeError(`there is no sound group '${group}'`);
  return GROUPS.indexOf(group);
}

/** As `vela_sound_desc`, but a volume of zero is silence. */
export interface SoundOptions {
  volume?: number;
  pitch?: number;
  loop?: boolean;
  group?: Exclude<SoundGroup, "master">;
  priority?: number;
  fadeIn?: number;
  node?: Node;
  /** In the world, or in the space of `node`. */
  position?: Vec3;
  nearDistance?: number;
  farDistance?: number;
}

export interface MusicOptions {
  volume?: number;
  fade?: number;
  once?: boolean;
}

/** One playing of a sound. Once that has ended, calls do nothing. */
export class Voice {
  /** @internal */
  constructor(private readonly id: number) {}

  get playing(): boolean {
    return engine.isPlaying(this.id);
  }
  get time(): number {
    return engine.time(this.id);
  }
  stop(fade = 0): void {
    engine.stopVoice(this.id, fade);
  }
  pause(paused = true): void {
    engine.pauseVoice(this.id, paused);
  }
  setVolume(volume: number): void {
    engine.setVoiceVolume(this.id, volume);
  }
  setPitch(pitch: number): void {
    engine.setVoicePitch(this.id, pitch);
  }
}

/** To C, a volume of zero means the default. */
function begun(id: number, volume: number | undefined): Voice {
  if (volume === 0) engine.setVoiceVolume(id, 0);
  return new Voice(id);
}

export const sound = {
  play(source: AssetSource, options: SoundOptions = {}): Voice {
    const id = engine.play(
      toAsset(source),
      vec3(options.volume ?? 1, options.pitch ?? 1, options.fadeIn ?? 0),
      vec3(options.nearDistance ?? 0, options.farDistance ?? 0, options.priority ?? 0),
      options.loop ?? false,
      groupNumber(options.group ?? "effects"),
      options.node ?? null,
      options.position !== undefined,
      options.position ?? vec3(0, 0, 0),
    );
    return begun(id, options.volume);
  },
  /** If it is the music already, it plays on. */
  playMusic: (source: AssetSource, { volume = 1, fade = 0, once = false }: MusicOptions = {}) =>
    begun(engine.playMusic(toAsset(source), volume, fade, once), volume),
  stopMusic: (fade = 0) => engine.stopMusic(fade),
  volume: (group: SoundGroup) => engine.volume(groupNumber(group)),
  setVolume: (group: SoundGroup, volume: number) => engine.setVolume(groupNumber(group), volume),
  pause: (group: SoundGroup, paused = true) => engine.pause(groupNumber(group), paused),
  stop: (group: SoundGroup, fade = 0) => engine.stop(groupNumber(group), fade),
  /** With `null`, it is the camera. */
  setListener: (node: Node | null) => engine.setListener(node),
};
