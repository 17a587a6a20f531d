/** The game's time, and what waits on it. */
import { report } from "./errors";
import { enqueue, nobody, type Owner, running } from "./owner";

const clock = { now: 0, dt: 0, frame: -1 };

/** Seconds: `now` is the sum of every `dt`. Frames count from zero. */
export const time: Readonly<typeof clock> = clock;

/** So that ten steps of 0.1 make one second, whatever their rounding. */
const SLACK = 1e-6;

interface Timer extends Owner {
  readonly id: number;
  readonly run: () => unknown;
  readonly period: number | undefined;
  readonly group: Set<number> | undefined;
  due: number;
}

const timers = new Map<number, Timer>();
let heap: Timer[] = [];
let lastId = 0;

function isSooner(a: Timer, b: Timer): boolean {
  return a.due < b.due || (a.due === b.due && a.id < b.id);
}

function push(timer: Timer): void {
  let at = heap.length;
  for (; at > 0 && isSooner(timer, heap[(at - 1) >> 1]!); at = (at - 1) >> 1)
    heap[at] = heap[(at - 1) >> 1]!;
  heap[at] = timer;
}

function pop(): Timer {
  const first = heap[0]!;
  const last = heap.pop()!;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && isSooner(heap[child + 1]!, heap[child]!)) child++;
    if (!isSooner(heap[child]!, last)) break;
    heap[at] = heap[child]!;
  }
  if (heap.length) heap[at] = last;
  return first;
}

export function stopTimer(id: number | undefined): void {
  timers.get(id!)?.group?.delete(id!);
  timers.delete(id!);
  if (heap.length > 2 * timers.size + 64)
    heap = heap.filter((timer) => timers.has(timer.id)).sort((a, b) => (isSooner(a, b) ? -1 : 1));
}

/** While it is pending, its number is in `group`. One that throws is not repeated. */
export function startTimer(
  run: () => unknown,
  seconds: number,
  repeats: boolean,
  group?: Set<number>,
): number {
  if (typeof run !== "function") throw new TypeError("a timer needs a function");
  const delay = seconds > 0 ? seconds : 0;
  const id = ++lastId;
  const fail = (error: unknown) => {
    stopTimer(id);
    report(error);
  };
  const timer = {
    id,
    run,
    period: repeats ? delay : undefined,
    group,
    due: clock.now + delay,
    fail,
  };
  timers.set(id, timer);
  group?.add(id);
  running.cleanUps?.push(() => stopTimer(id));
  push(timer);
  return id;
}

function fire(timer: Timer): void {
  if (!timers.has(timer.id)) return;
  if (timer.period === undefined) {
    stopTimer(timer.id);
  } else {
    timer.due = Math.max(timer.due + timer.period, clock.now);
    push(timer);
  }
  timer.run();
}

const polls = new Set<() => boolean>();

/** Asks once a frame, until the answer is true. */
export function poll(isDone: () => boolean): void {
  polls.add(isDone);
}

/** Queues the timers that are due. Those that they start wait for the next frame. */
export function advance(dt: number): void {
  clock.dt = dt;
  clock.now += dt;
  clock.frame++;
  while (heap.length && heap[0]!.due <= clock.now + SLACK) {
    const timer = pop();
    enqueue(timer, () => fire(timer));
  }
  for (const isDone of polls)
    enqueue(nobody, () => polls.delete(isDone) && !isDone() && polls.add(isDone));
}

export function wait(seconds: number, /** @internal */ group?: Set<number>): Promise<void> {
  return new Promise((resolve) => void startTimer(resolve, seconds, false, group));
}

export function nextFrame(): Promise<void> {
  return wait(0);
}
