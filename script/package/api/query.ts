/** Loops over many nodes, through typed arrays on the engine's own columns. */
import { host } from "../runtime/host";
import { engineModule } from "../runtime/native";
import { type Component, component, type ComponentKey } from "./components";
import type { Node } from "./node";

const engine = engineModule<{
  query(terms: Uint32Array): number;
  each(query: number): void;
  end(): void;
  node(row: number): Node;
}>("queries");

/** "changed" reads, and only where another has written since the query last ran. */
export type Access = "read" | "write" | "without" | "changed";

/** As `vela_access`, and whether it asks for changes. */
const ACCESS = new Map<string, number[]>([
  ["read", [1, 0]],
  ["write", [2, 0]],
  ["without", [3, 0]],
  ["changed", [1, 1]],
]);

/** Some of a query's nodes. When the function that was given it returns, its arrays become empty. */
export class Run {
  readonly count: number;
  /** @internal */
  isOver = false;

  /** @internal */
  constructor(
    private readonly terms: Component<object>[],
    private readonly columns: [number, ...(ArrayBuffer | null)[]],
  ) {
    this.count = columns[0];
  }

  /** A component's values, `stride` floats apart. A transform is 3 + 4 + 3 floats. */
  floats(key: ComponentKey): Float32Array {
    return new Float32Array(this.buffer(key));
  }

  /** The same memory, for fields of other types. */
  ints(key: ComponentKey): Int32Array {
    return new Int32Array(this.buffer(key));
  }

  buffer(key: ComponentKey): ArrayBuffer {
    const { name, index } = component(key);
    const column = this.columns[this.terms.findIndex((term) => term.index === index) + 1];
    if (typeof column === "number") throw new Error(`'${name}' is not in the query`);
    if (!column)
      throw new Error(`'${name}' has no column of plain numbers: reach it through run.node(row)`);
    return column;
  }

  node(row: number): Node {
    if (this.isOver) throw new Error("the run is over");
    return engine.node(row);
  }
}

let deferred: (() => void)[] | undefined;

/** At once, or if a query is looping, when it has ended. */
export function outsideLoop(run: () => void): void {
  if (deferred) deferred.push(run);
  else run();
}

export function endLoop(): void {
  const waiting = deferred ?? [];
  deferred = undefined;
  engine.end();
  for (const run of waiting) run();
}

export class Query {
  /** @internal */
  constructor(
    private readonly index: number,
    private readonly terms: Component<object>[],
  ) {}

  /** Within it, `node.destroy()` waits for the end, and other structural changes throw. */
  each(visit: (run: Run) => void): void {
    engine.each(this.index);
    deferred = [];
    let run: Run | undefined;
    try {
      for (let columns; (columns = host.nextRun()); run.isOver = true)
        visit((run = new Run(this.terms, columns)));
    } finally {
      if (run) run.isOver = true;
      endLoop();
    }
  }

  /** Its nodes as a list, which can be used while the scene changes. */
  nodes(): Node[] {
    const found: Node[] = [];
    this.each((run) => {
      for (let row = 0; row < run.count; row++) found.push(run.node(row));
    });
    return found;
  }
}

export interface QueryOptions {
  includeDisabled?: boolean;
  /** Queries with the same terms and name are one, so those for changes each need their own. */
  name?: string;
}

const made = new Map<string, Query>();

export function query(terms: Record<string, Access>, options: QueryOptions = {}): Query {
  const entries = Object.entries(
    options.includeDisabled ? terms : { ...terms, disabled: terms["disabled"] ?? "without" },
  );
  const key = JSON.stringify([entries, options.name]);
  if (!made.has(key)) {
    const components = entries.map(([name]) => component(name));
    const words = entries.flatMap(([name, access], i) => {
      if (!ACCESS.has(access))
        throw new TypeError(`'${name}' must be read, write, without or changed, not '${access}'`);
      return [components[i]!.index, ...ACCESS.get(access)!];
    });
    made.set(key, new Query(engine.query(Uint32Array.from(words)), components));
  }
  return made.get(key)!;
}
