/** A table whose rows have four elements: the row, two texts and a bar. Before each frame that it
 * times, ui.c sends the event "bench" with the case to run. */
import { useState } from "react";
import { on } from "vela";
import { Text, View, render } from "vela/ui";

interface RowProps {
  readonly index: number;
  /** Counters that change its colours, and its texts and the width of its bar. */
  readonly tint: number;
  readonly value: number;
}

const COLORS = ["#402020", "#204020", "#202040", "#404020", "#204040"];
let touchRow: (value: number) => void;

function Row({ index, tint, value }: RowProps) {
  const [own, setOwn] = useState(0);
  if (index === 7) touchRow = setOwn;
  const color = (shift: number) => COLORS[(index + tint + shift) % COLORS.length];
  const amount = index + value + own;
  return (
    <View
      style={{ flexDirection: "row", width: 250, height: 14, gap: 4, backgroundColor: color(0) }}
    >
      <Text style={{ fontSize: 10, color: color(1) }}>Unit {7 ** (amount % 4)}</Text>
      <Text style={{ fontSize: 10, color: color(2) }}>{3 ** (amount % 9)}</Text>
      <View style={{ width: 10 + (amount % 80), backgroundColor: color(3) }} />
    </View>
  );
}

function table(size: number, tint: number, value: (index: number) => number, key = 0) {
  return (
    <View key={key} style={{ flex: 1, flexWrap: "wrap" }}>
      {Array.from({ length: size / 4 }, (_, index) => (
        <Row key={index} index={index} tint={tint} value={value(index)} />
      ))}
    </View>
  );
}

const root = render(null, { designSize: { width: 1280, height: 720 } });
const CASES: Record<string, (size: number, step: number) => void> = {
  reset: (size) => root.render(table(size, 0, () => 0)),
  "ui-one": (_, step) => touchRow(step),
  "ui-render": (size, step) => root.render(table(size, 0, (index) => (index === 7 ? step : 0))),
  "ui-colors": (size, step) => root.render(table(size, step, () => 0)),
  "ui-all": (size, step) => root.render(table(size, step, () => step)),
  "ui-mount": (size, step) => root.render(table(size, 0, () => 0, step)),
};

let steps = 0;
on<[string, number]>("bench", ([name, size]) => CASES[name]?.(size, ++steps));
