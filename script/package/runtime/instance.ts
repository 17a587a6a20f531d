/** A script on a node. */
import type { Node } from "../api/node";
import { report } from "./errors";
import { carryOver, on } from "./hooks";
import { runtime } from "./native";
import { enqueue, type Owner } from "./owner";
import { startTimer, stopTimer, wait } from "./timers";

/** What a script's functions are given. Its timers and handlers end when it is destroyed. */
export interface Self<State = unknown> {
  readonly node: Node;
  state: State;
  /** These two return a number for `clearTimeout`. */
  after(seconds: number, run: () => unknown): number;
  every(seconds: number, run: () => unknown): number;
  /** Is never settled if the script is destroyed first. */
  wait(seconds: number): Promise<void>;
  on<T = unknown>(name: string, handler: (value: T) => unknown): () => void;
}

export interface Script<State = unknown> {
  /** Makes `self.state` for each node. Its values are kept over a reload. */
  state?(): State;
  /** Once, before the first update. */
  start?(self: Self<State>): unknown;
  /** In each fixed step. What it moves is drawn smoothly. */
  fixedUpdate?(self: Self<State>, dt: number): unknown;
  update?(self: Self<State>, dt: number): unknown;
  /** In place of `start`, when a new version takes over. */
  reload?(self: Self<State>): unknown;
  /** When the script is taken off its node, or the node has been destroyed. */
  destroy?(self: Self<State>): unknown;
}

/** Gives a script its types. Export the result as the default. */
export function defineScript<State>(script: Script<State>): Script<State> {
  return script;
}

/** Those that are to be updated, in the order in which they became so. */
export const updating = { instances: [] as Instance[], hasGaps: false };

/** How many of them have a `fixedUpdate`. With none, the app need take no steps. */
let steppingCount = 0;

export class Instance implements Self, Owner {
  state: unknown;
  script: Script | undefined;
  isUpdating = false;
  isListed = false;
  private isStepping = false;
  private isEnabled = false;
  private hasStarted = false;
  private hasFailed = false;
  private hasEnded = false;
  private wanted: Script | undefined;
  private timers: Set<number> | undefined;
  private handlers: Set<() => void> | undefined;

  constructor(
    readonly node: Node,
    readonly path: string,
  ) {}

  after(seconds: number, run: () => unknown): number {
    return this.hasEnded ? 0 : startTimer(run, seconds, false, (this.timers ??= new Set()));
  }

  every(seconds: number, run: () => unknown): number {
    return this.hasEnded ? 0 : startTimer(run, seconds, true, (this.timers ??= new Set()));
  }

  wait(seconds: number): Promise<void> {
    return this.hasEnded ? new Promise(() => {}) : wait(seconds, (this.timers ??= new Set()));
  }

  on<T>(name: string, handler: (value: T) => unknown): () => void {
    if (this.hasEnded) return () => {};
    const remove = on(name, handler);
    (this.handlers ??= new Set()).add(remove);
    return () => {
      this.handlers?.delete(remove);
      remove();
    };
  }

  /** Until its script is reloaded. */
  rest(endsCallbacks: boolean): void {
    this.hasFailed = true;
    if (endsCallbacks) this.cancel();
    this.relist();
  }

  fail(error: unknown): void {
    this.rest(!this.hasStarted);
    report(error, this.path, this.node.alive ? this.node.path : undefined);
  }

  use(script: Script | undefined): void {
    this.wanted = script;
    this.catchUpSoon();
  }

  setEnabled(enabled: boolean): void {
    this.isEnabled = enabled;
    this.relist();
    this.catchUpSoon();
  }

  end(): void {
    this.hasEnded = true;
    this.cancel();
    this.relist();
    if (this.hasStarted) enqueue(this, () => this.script?.destroy?.(this));
  }

  private cancel(): void {
    for (const timer of this.timers ?? []) stopTimer(timer);
    for (const remove of this.handlers ?? []) remove();
  }

  private catchUpSoon(): void {
    if (this.wanted !== this.script) enqueue(this, () => this.catchUp());
  }

  private catchUp(): void {
    const script = this.wanted;
    if (
      !script ||
      script === this.script ||
      this.hasEnded ||
      !(this.isEnabled || this.hasStarted) ||
      !this.node.alive
    )
      return;
    this.script = script;
    this.hasFailed = false;
    const declared = script.state?.() ?? {};
    this.state = this.hasStarted ? carryOver(this.state, declared) : declared;
    if (this.hasStarted) script.reload?.(this);
    else script.start?.(this);
    this.hasStarted = true;
    this.relist();
  }

  private relist(): void {
    this.isUpdating =
      this.hasStarted &&
      this.isEnabled &&
      !this.hasFailed &&
      !this.hasEnded &&
      !!(this.script?.update ?? this.script?.fixedUpdate);
    if (this.isStepping !== (this.isUpdating && !!this.script?.fixedUpdate)) {
      this.isStepping = !this.isStepping;
      steppingCount += this.isStepping ? 1 : -1;
      runtime.wantSteps(steppingCount > 0);
    }
    if (this.isUpdating && !this.isListed) updating.instances.push(this);
    this.isListed ||= this.isUpdating;
    updating.hasGaps ||= this.isListed && !this.isUpdating;
  }
}
