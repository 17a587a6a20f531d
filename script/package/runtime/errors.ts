/** Errors: their stacks in terms of the original files, the log, and what is on screen. */
import { inspect } from "./inspect";
import { runtime } from "./native";
import { SourceMap } from "./source_map";

export const enum Level {
  Info,
  Warning,
  Error,
}

const MAX_SHOWN = 3;
const MAX_FRAMES = 12;
/** Code of an old version can still run, from a timer say, so its map is kept for a while. */
const KEPT_VERSIONS = 4;
/** So can that of a script which no node runs any more. */
const KEPT_RETIRED = 8;

interface Bundle {
  readonly path: string;
  readonly map: SourceMap | undefined;
  readonly sources: string[];
}
const bundles = new Map<number, Bundle>();
let lastBundle = 0;
/** The paths of such scripts, oldest first. */
const retired = new Set<string>();

function resolve(from: string, source: string): string {
  if (!source.startsWith("./")) return source;
  const names = from.split("/").slice(0, -1);
  for (const name of source.split("/")) {
    if (name === "..") names.pop();
    else if (name !== ".") names.push(name);
  }
  return names.join("/");
}

/** Returns the name to run the bundle under, with one line of ours before it. */
export function addBundle(path: string, mappings: string, sources: string): string {
  retired.delete(path);
  const earlier = [...bundles].filter(([, bundle]) => bundle.path === path);
  if (earlier.length >= KEPT_VERSIONS) bundles.delete(earlier[1]![0]);
  bundles.set(++lastBundle, {
    path,
    map: mappings ? new SourceMap(mappings) : undefined,
    sources: sources.split("\n"),
  });
  return `script:${lastBundle}`;
}

export function retireBundles(path: string): void {
  if (retired.add(path).size <= KEPT_RETIRED) return;
  const [oldest] = retired;
  retired.delete(oldest!);
  for (const [id, bundle] of bundles) if (bundle.path === oldest) bundles.delete(id);
}

interface Frame {
  readonly script: string;
  readonly text: string;
}

/** Those of scripts. The runtime's own, and the language's, are left out. */
function framesOf(error: unknown): Frame[] {
  const stack = error instanceof Error ? String(error.stack) : "";
  return [...stack.matchAll(/^(.*)@script:(\d+):(\d+):(\d+)$/gm)]
    .slice(0, MAX_FRAMES)
    .flatMap(([, name, id, line, column]) => {
      const bundle = bundles.get(Number(id));
      if (!bundle) return [];
      const place = bundle.map?.find(Number(line) - 2, Number(column) - 1);
      if (bundle.map && !place) return [];
      const where = place
        ? `${resolve(bundle.path, bundle.sources[place.source] ?? "?")}:${place.line + 1}:${place.column + 1}`
        : `${bundle.path}:${Number(line) - 1}:${column!}`;
      return [{ script: bundle.path, text: `\n    at ${name ? `${name} (${where})` : where}` }];
    });
}

/** The path of the script in whose code the error was made. */
export function originOf(error: unknown): string | undefined {
  return framesOf(error)[0]?.script;
}

export function stackOf(error: unknown): string {
  return framesOf(error)
    .map((frame) => frame.text)
    .join("");
}

/** By their text, each with the script whose reload takes it away; "" for any. */
const shown = new Map<string, string>();

function draw(): void {
  const texts = [...shown.keys()];
  if (texts.length > MAX_SHOWN)
    texts.splice(MAX_SHOWN, Infinity, `and ${texts.length - MAX_SHOWN} more in the log`);
  runtime.showErrors(texts.join("\n"));
}

export function show(script: string, text: string): void {
  if (shown.size < 100) shown.set(text, script);
  draw();
}

export function clearErrors(script: string): void {
  for (const [text, owner] of shown) if (owner === script || owner === "") shown.delete(text);
  draw();
}

const logged = new Set<string>();

/** An error is logged once, however many nodes have it, until some script is reloaded. */
export function report(error: unknown, script?: string, node?: string): void {
  const owner = script ?? framesOf(error).at(-1)?.script ?? "";
  const cause = error instanceof Error ? inspect(error) : `uncaught ${inspect(error)}`;
  if (logged.has(owner + cause)) return;
  if (logged.size >= 1000) logged.clear();
  logged.add(owner + cause);
  const text = `${owner}${node ? ` on ${node}` : ""}${owner && ": "}${cause}`;
  runtime.log(Level.Error, text);
  show(owner, text);
}

export function forgetLogged(): void {
  logged.clear();
}

/** Logs an error, and shows it on screen, as if it had been thrown. */
export function reportError(error: unknown): void {
  report(error);
}
