/** A script asset: its versions, and the nodes that run it. */
import { type Asset, engineAssets, LoadState } from "../api/assets";
import { addBundle, clearErrors, forgetLogged, report, retireBundles, show } from "./errors";
import { host } from "./host";
import type { Instance, Script } from "./instance";
import { runtime } from "./native";
import { enqueue, nobody, type Owner, running } from "./owner";

type Wrapper = (
  module: { exports: unknown },
  exports: unknown,
  require: (name: string) => unknown,
) => void;

function requireHost(name: string): unknown {
  if (name === "vela" || name === "vela:host") return Reflect.get(globalThis, "vela");
  throw new Error(`'${name}' is not in the bundle, and scripts load no other code`);
}

function scriptOf(exports: unknown): Script {
  const script: unknown = (exports as { default?: unknown } | undefined)?.default ?? {};
  if (typeof script !== "object")
    throw new TypeError("the default export must be an object, as defineScript gives");
  return script as Script;
}

function undo(cleanUps: (() => void)[]): void {
  for (const cleanUp of cleanUps.splice(0).reverse()) enqueue(nobody, cleanUp);
}

export class Program implements Owner {
  readonly instances = new Set<Instance>();
  readonly path: string;
  script: Script | undefined;
  private cleanUps: (() => void)[] = [];
  private revision = 0;
  private stops = 0;
  private failure: string | null = null;

  constructor(private readonly asset: Asset) {
    this.path = asset.path;
  }

  /** A version that fails as it starts is undone, and the last good one stays. */
  fail(error: unknown): void {
    undo(running.cleanUps ?? []);
    running.cleanUps = undefined;
    report(error, this.path);
  }

  /**
   * One endless loop may be the fault of one node. After a second this version rests on all, or a
   * script on a hundred nodes would hold the game up for a hundred time limits.
   */
  countStop(inCallback: boolean): void {
    if (++this.stops < 2) return;
    this.script = undefined;
    for (const instance of this.instances) {
      instance.use(undefined); // It may have yet to start.
      instance.rest(inCallback);
    }
  }

  /** Looks for a new version. False once the program is of no more use. */
  poll(): boolean {
    // One that has nothing to undo is kept while it is loaded, for nodes that come and go.
    if (
      !this.instances.size &&
      (this.cleanUps.length || engineAssets.state(this.asset) === LoadState.Unloaded)
    )
      return false;
    const revision = engineAssets.revision(this.asset);
    const failure = engineAssets.failure(this.asset);
    if (failure !== this.failure) clearErrors(this.path);
    if (failure !== this.failure && failure !== null) show(this.path, failure); // The assets log it.
    this.failure = failure;
    if (revision && revision !== this.revision && this.instances.size) {
      const isReload = this.revision !== 0;
      this.revision = revision;
      enqueue(this, () => this.load(isReload));
    }
    return true;
  }

  dispose(): void {
    undo(this.cleanUps);
    enqueue(nobody, () => retireBundles(this.path)); // After those, whose errors need the maps.
  }

  private load(isReload: boolean): void {
    const [code, mappings, sources] = [0, 1, 2].map((part) =>
      runtime.scriptText(this.asset, part),
    ) as [string, string, string];
    if (isReload) {
      forgetLogged();
      if (this.failure === null) clearErrors(this.path);
    }
    const module = { exports: {} };
    const cleanUps = (running.cleanUps = []);
    const text = `(function (module, exports, require) {"use strict";\n${code.replace(/^#!/, "//")}\n})`;
    (host.run(text, addBundle(this.path, mappings, sources)) as Wrapper)(
      module,
      module.exports,
      requireHost,
    );
    this.script = scriptOf(module.exports);
    this.stops = 0;
    running.cleanUps = undefined;
    undo(this.cleanUps);
    this.cleanUps = cleanUps;
    for (const instance of this.instances) instance.use(this.script);
  }
}
