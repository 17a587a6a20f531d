/** The globals that the host adds to the language's own. Timers follow the game's time. */
declare const console: Record<
  "log" | "info" | "debug" | "warn" | "error" | "trace",
  (...values: unknown[]) => void
> & {
  assert(condition: unknown, ...values: unknown[]): void;
};
declare const performance: { now(): number };
declare function setTimeout<A extends unknown[]>(
  run: (...values: A) => unknown,
  milliseconds?: number,
  ...values: A
): number;
declare function setInterval<A extends unknown[]>(
  run: (...values: A) => unknown,
  milliseconds?: number,
  ...values: A
): number;
declare function clearTimeout(timer: number | undefined): void;
declare function clearInterval(timer: number | undefined): void;
declare function queueMicrotask(run: () => void): void;
