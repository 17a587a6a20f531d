/** The app's time scale, its window and its saves. */
import { engineModule } from "../runtime/native";

const engine = engineModule<{
  timeScale(): number;
  setTimeScale(scale: number): void;
  fullscreen(): boolean;
  setFullscreen(fullscreen: boolean): void;
  readSave(name: string): string | null;
  writeSave(name: string, value: unknown): void;
  removeSave(name: string): void;
}>("app");

export const app = {
  /** How fast the game's time runs, from 0, which pauses it, to 100. */
  get timeScale(): number {
    return engine.timeScale();
  },
  set timeScale(scale: number) {
    engine.setTimeScale(scale);
  },
  get fullscreen(): boolean {
    return engine.fullscreen();
  },
  set fullscreen(fullscreen: boolean) {
    engine.setFullscreen(fullscreen);
  },
};

/** Values that JSON can hold, each in a file of the user's. A name has no slash, nor a dot first. */
export const saves = {
  /** `undefined` if there is none. Throws if it is damaged. */
  read<T = unknown>(name: string): T | undefined {
    const text = engine.readSave(name);
    try {
      return text === null ? undefined : (JSON.parse(text.replace(/^\ufeff/, "")) as T);
    } catch (cause) {
      throw new Error(`the save '${name}' is damaged: ${String(cause)}`, { cause });
    }
  },
  /** Replaces the file whole, or not at all. */
  write(name: string, value: unknown): void {
    engine.writeSave(name, value);
  },
  remove(name: string): void {
    engine.removeSave(name);
  },
};
