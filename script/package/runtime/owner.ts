/** Whose code is running, so that an error or an endless loop can be blamed. */
import { report } from "./errors";

export interface Owner {
  /** Of its script. */
  readonly path?: string;
  /** Reports the error, and sees to it that the same code is not run again. */
  fail(error: unknown): void;
}

export const running = {
  owner: undefined as Owner | undefined,
  /** The path of the last that had one: the likeliest source of a promise that never rests. */
  lastPath: "",
  /** While a script's top level runs: what undoes it. */
  cleanUps: undefined as (() => void)[] | undefined,
};

export const nobody: Owner = { fail: (error) => report(error) };

/** A script that is stopped runs neither `catch` nor `finally`, which leaves its owner set. */
export function runAs(owner: Owner, run: () => unknown): void {
  const before = running.owner;
  running.owner = owner;
  running.lastPath = owner.path ?? running.lastPath;
  try {
    run();
  } catch (error) {
    owner.fail(error);
  }
  running.owner = before;
}

const queue: [Owner, () => unknown][] = [];
let next = 0;

export function enqueue(owner: Owner, run: () => unknown): void {
  queue.push([owner, run]);
}

/** Each piece is taken before it is run, so this goes on after one that was stopped. */
export function drain(): boolean {
  if (queue.length === 0) return false;
  while (next < queue.length) runAs(...queue[next++]!);
  queue.length = next = 0;
  return true;
}
