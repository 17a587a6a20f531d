/** The runtime's entry: the globals, and the functions that the host calls. */
import * as vela from "../index";
import { endLoop } from "../api/query";
import { countStop, detachAll, followChanges, pollPrograms } from "./attachments";
import { Level, originOf, report, stackOf } from "./errors";
import { queueEvent, queueFrameEnd } from "./hooks";
import { detach, host } from "./host";
import { inspect } from "./inspect";
import { Instance, updating } from "./instance";
import { changes, doubles, runtime, settle } from "./native";
import { drain, nobody, running } from "./owner";
import { advance, startTimer, stopTimer, time } from "./timers";

function logger(level: Level): (...values: unknown[]) => void {
  return (...values) => runtime.log(level, values.map(inspect).join(" "));
}

function timerStarter(repeats: boolean): typeof setTimeout {
  return (run, milliseconds = 0, ...values) =>
    startTimer(values.length ? () => run(...values) : run, milliseconds / 1000, repeats);
}

const started = runtime.milliseconds();
const [log, warn, error] = [logger(Level.Info), logger(Level.Warning), logger(Level.Error)];

Object.assign(globalThis, {
  vela: Object.freeze({ ...vela }),
  console: {
    log,
    info: log,
    debug: log,
    warn,
    error,
    trace: (...values: unknown[]) => log(values.map(inspect).join(" ") + stackOf(new Error())),
    assert: (condition: unknown, ...values: unknown[]) =>
      void (condition || error("assertion failed", ...values)),
  },
  performance: { now: () => runtime.milliseconds() - started },
  setTimeout: timerStarter(false),
  setInterval: timerStarter(true),
  clearTimeout: stopTimer,
  clearInterval: stopTimer,
  queueMicrotask: (run: () => void) => void Promise.resolve().then(run),
  reportError: vela.reportError,
});

let nextToUpdate = 0;

/** Scripts may attach scripts as they start. Past a few rounds the rest wait for the next frame. */
function startAndStop(): void {
  for (let round = 0; round < 16; round++) {
    followChanges();
    if (!drain() || !changes.possible) break;
  }
  changes.possible = false;
}

/** The length of the fixed step under way. */
let stepDt = 0;

function updateAll(isStep: boolean): void {
  // Those that start during the loop wait for the next frame, so that it ends.
  for (const { instances } = updating, end = instances.length; nextToUpdate < end;) {
    const instance = instances[nextToUpdate++]!;
    if (!instance.isUpdating) continue;
    running.owner = instance;
    try {
      if (isStep) instance.script!.fixedUpdate?.(instance, stepDt);
      else instance.script!.update?.(instance, time.dt);
    } catch (thrown) {
      instance.fail(thrown);
    }
    running.owner = undefined;
    if (changes.possible) startAndStop();
  }
  if (updating.hasGaps)
    updating.instances = updating.instances.filter(
      (instance) => (instance.isListed = instance.isUpdating),
    );
  updating.hasGaps = false;
  nextToUpdate = 0;
}

/** A phase that is cut short by an endless loop is called again, and goes on from there. */
const FRAME: (() => void)[] = [
  () => {
    followChanges();
    pollPrograms();
    drain();
    startAndStop();
  },
  () => updateAll(false),
  queueFrameEnd,
];
const STEP = [startAndStop, () => updateAll(true)];
let phases = FRAME;
let phase = phases.length;

Object.assign(host, {
  detach,
  settle(ticket: number, done: boolean, value: unknown) {
    settle(ticket, done, value);
    host.runPromises();
  },
  begin() {
    advance(doubles[0]!);
    phases = FRAME;
    phase = 0;
  },
  beginStep() {
    stepDt = doubles[0]!;
    phases = STEP;
    phase = 0;
  },
  work() {
    for (; ; phase++) {
      do host.runPromises();
      while (drain());
      if (phase === phases.length) return;
      phases[phase]!();
    }
  },
  event(name: string, json: string | null) {
    try {
      queueEvent(name, json === null ? undefined : JSON.parse(json));
    } catch (thrown) {
      report(new Error(`the event '${name}': ${String(thrown)}`));
    }
  },
  recover(where: Error, seconds: number) {
    const owner = running.owner ?? nobody;
    running.owner = undefined;
    endLoop();
    const hint =
      owner === nobody && !originOf(where) && running.lastPath
        ? `, between promises' callbacks; the last script to run was ${running.lastPath}`
        : "";
    where.message = `stopped after ${seconds} seconds, as an endless loop${hint}`;
    owner.fail(where);
    countStop(originOf(where), !(owner instanceof Instance));
  },
  evaluate(code: string): boolean {
    running.owner = { fail() {} }; // The caller hears of it.
    try {
      const value = host.run(code, "console");
      host.runPromises();
      runtime.answer(inspect(value));
      return true;
    } catch (thrown) {
      host.runPromises();
      runtime.answer(inspect(thrown));
      return false;
    } finally {
      running.owner = undefined;
    }
  },
  shutDown: detachAll,
  rejected: (_promise: unknown, reason: unknown) => report(reason),
});
