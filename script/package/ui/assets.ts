/** The fonts and images that a surface shows. Each is loaded while an element uses it. */
import type { Element } from "./element";
import { native } from "./native";
import type { Surface } from "./surface";

interface Held {
  /** Zero if it could not be requested. */
  readonly slot: number;
  readonly users: Set<Element>;
  width: number;
  height: number;
}

export class HeldAssets {
  private readonly held = new Map<string, Held>();

  constructor(private readonly surface: Surface) {}

  hold(path: string, user: Element): number {
    let asset = this.held.get(path);
    if (!asset) {
      asset = { slot: this.request(path), users: new Set(), width: 0, height: 0 };
      this.held.set(path, asset);
      this.describe(path, asset, user);
    }
    asset.users.add(user);
    return asset.slot;
  }

  release(path: string, user: Element): void {
    this.held.get(path)?.users.delete(user);
    this.surface.assetsStale = true;
  }

  /** After a commit, so that one which only passes from an element to another is not reloaded. */
  dropUnused(): void {
    for (const [path, { slot, users }] of this.held) {
      if (users.size > 0) continue;
      native.releaseAsset(this.surface.handle, slot);
      this.held.delete(path);
    }
  }

  sizeOf(path: string | undefined): { readonly width: number; readonly height: number } {
    return this.held.get(path ?? "") ?? { width: 0, height: 0 };
  }

  /** Some have loaded or changed. */
  refresh(): void {
    for (const [path, asset] of this.held) {
      const [first] = asset.users;
      if (first) this.describe(path, asset, first);
      for (const user of asset.users) user.assetChanged();
    }
  }

  private request(path: string): number {
    try {
      return native.holdAsset(this.surface.handle, path);
    } catch (error) {
      this.surface.complain(error instanceof Error ? error.message : String(error));
      return 0;
    }
  }

  private describe(path: string, asset: Held, user: Element): void {
    const { x, y, z: isFont, w: loaded } = native.describeAsset(this.surface.handle, asset.slot);
    [asset.width, asset.height] = [x, y];
    if (loaded > 0 && (user.hasText ? isFont : x) === 0) {
      this.surface.complain(`${path} is not ${user.hasText ? "a font" : "an image"}`);
    }
  }
}
