/** The keyboard, the mouse and gamepads, as they stand for this frame or fixed step. */
import { engineModule } from "../runtime/native";
import type { Vec2, Vec3, Vec4 } from "./math";

const engine = engineModule<{
  key(key: number): number;
  mouseButton(button: number): number;
  mouse(): Vec4;
  wheel(): Vec4;
  gamepadConnected(gamepad: number): boolean;
  gamepadButton(gamepad: number, button: number): number;
  gamepadSide(gamepad: number, side: number): Vec4;
  addAction(name: string, bindings: string): void;
  action(name: string): Vec4;
  bind(name: string, bindings: string): void;
  bindings(name: string): string;
  prompt(name: string): string;
  listen(name: string, slot: number): void;
  listening(): boolean;
  saveBindings(name: string): void;
  loadBindings(name: string): void;
  captureMouse(captured: boolean): void;
  rumble(gamepad: number, how: Vec3): void;
}>("input");

/** Each run of names follows the USB usage id of its first, as in input.h. */
const KEYS = {
  4: [
    "A",
    "B",
    "C",
    "D",
    "E",
    "F",
    "G",
    "H",
    "I",
    "J",
    "K",
    "L",
    "M",
    "N",
    "O",
    "P",
    "Q",
    "R",
    "S",
    "T",
    "U",
    "V",
    "W",
    "X",
    "Y",
    "Z",
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "7",
    "8",
    "9",
    "0",
    "Enter",
    "Escape",
    "Backspace",
    "Tab",
    "Space",
    "Minus",
    "Equals",
    "LeftBracket",
    "RightBracket",
    "Backslash",
  ],
  51: [
    "Semicolon",
    "Apostrophe",
    "Grave",
    "Comma",
    "Period",
    "Slash",
    "CapsLock",
    "F1",
    "F2",
    "F3",
    "F4",
    "F5",
    "F6",
    "F7",
    "F8",
    "F9",
    "F10",
    "F11",
    "F12",
    "PrintScreen",
    "ScrollLock",
    "Pause",
    "Insert",
    "Home",
    "PageUp",
    "Delete",
    "End",
    "PageDown",
    "Right",
    "Left",
    "Down",
    "Up",
    "NumLock",
    "PadDivide",
    "PadMultiply",
    "PadMinus",
    "PadPlus",
    "PadEnter",
    "Pad1",
    "Pad2",
    "Pad3",
    "Pad4",
    "Pad5",
    "Pad6",
    "Pad7",
    "Pad8",
    "Pad9",
    "Pad0",
    "PadPeriod",
  ],
  224: [
    "LeftControl",
    "LeftShift",
    "LeftAlt",
    "LeftSuper",
    "RightControl",
    "RightShift",
    "RightAlt",
    "RightSuper",
  ],
} as const;
const MOUSE_BUTTONS = [
  "MouseLeft",
  "MouseMiddle",
  "MouseRight",
  "MouseBack",
  "MouseForward",
] as const;
const GAMEPAD_BUTTONS = [
  "South",
  "East",
  "West",
  "North",
  "Back",
  "Guide",
  "Start",
  "LeftStick",
  "RightStick",
  "LeftShoulder",
  "RightShoulder",
  "Up",
  "Down",
  "Left",
  "Right",
] as const;

/** A place on the keyboard, named as on a US layout. */
export type Key = (typeof KEYS)[keyof typeof KEYS][number];
export type Button = Key | (typeof MOUSE_BUTTONS)[number];
export type GamepadButton = (typeof GAMEPAD_BUTTONS)[number];

/** "Pressed" and "released" mean since the last frame. */
class Buttons<Name extends string> {
  constructor(private readonly readers: Map<string, () => number>) {}

  held(name: Name): boolean {
    return (this.bits(name) & 1) !== 0;
  }
  pressed(name: Name): boolean {
    return (this.bits(name) & 2) !== 0;
  }
  released(name: Name): boolean {
    return (this.bits(name) & 4) !== 0;
  }
  /** -1 or 1 while just one of the two is held, and otherwise 0. */
  axis(negative: Name, positive: Name): number {
    return +this.held(positive) - +this.held(negative);
  }

  private bits(name: string): number {
    const read = this.readers.get(name);
    if (!read) throw new TypeError(`'${name}' is none of: ${[...this.readers.keys()].join(", ")}`);
    return read();
  }
}

export class Gamepad extends Buttons<GamepadButton> {
  /** @internal */
  constructor(private readonly index: number) {
    super(new Map(GAMEPAD_BUTTONS.map((name, i) => [name, () => engine.gamepadButton(index, i)])));
  }

  get connected(): boolean {
    return engine.gamepadConnected(this.index);
  }
  /** At most one long, with y positive towards the player. */
  stick(side: "left" | "right"): Vec2 {
    const { x, y } = engine.gamepadSide(this.index, +(side === "right"));
    return { x, y };
  }
  trigger(side: "left" | "right"): number {
    return engine.gamepadSide(this.index, +(side === "right")).z;
  }
  /** Runs the slow and the fast motor, at strengths from 0 to 1. */
  rumble(low: number, high: number, seconds: number): void {
    engine.rumble(this.index, { x: low, y: high, z: seconds });
  }
}

/** What the player means, apart from which keys and buttons say it. */
export class Action {
  /** @internal */
  constructor(readonly name: string) {}

  get held(): boolean {
    return (engine.action(this.name).z & 1) !== 0;
  }
  get pressed(): boolean {
    return (engine.action(this.name).z & 2) !== 0;
  }
  get released(): boolean {
    return (engine.action(this.name).z & 4) !== 0;
  }
  get axis(): number {
    return engine.action(this.name).x;
  }
  get vector(): Vec2 {
    const { x, y } = engine.action(this.name);
    return { x, y };
  }
  /** The binding to show, for the device that was used last. */
  get prompt(): string {
    return engine.prompt(this.name);
  }
  get bindings(): string {
    return engine.bindings(this.name);
  }
  set bindings(bindings: string) {
    engine.bind(this.name, bindings);
  }
  /** Puts the next control that the player uses in a slot. */
  listen(slot = 0): void {
    engine.listen(this.name, slot);
  }
}

class Input extends Buttons<Button> {
  private readonly gamepads: Gamepad[] = [];

  /** In pixels, from the top left of the picture. */
  get mousePosition(): Vec2 {
    const { x, y } = engine.mouse();
    return { x, y };
  }
  get mouseMotion(): Vec2 {
    const { z, w } = engine.mouse();
    return { x: z, y: w };
  }
  /** Notches: y is positive away from the player. */
  get wheel(): Vec2 {
    const { x, y } = engine.wheel();
    return { x, y };
  }
  gamepad(index = 0): Gamepad {
    return (this.gamepads[index] ??= new Gamepad(index));
  }
  /** Adds one, with defaults such as "W/A/S/D, Left Stick". */
  action(name: string, bindings: string): Action {
    engine.addAction(name, bindings);
    return new Action(name);
  }
  get listening(): boolean {
    return engine.listening();
  }
  /** Among the saves. */
  saveBindings(name = "bindings.yaml"): void {
    engine.saveBindings(name);
  }
  /** Once the actions are added. With no such save, they get their defaults. */
  loadBindings(name = "bindings.yaml"): void {
    engine.loadBindings(name);
  }
  captureMouse(captured: boolean): void {
    engine.captureMouse(captured);
  }
}

export const input = new Input(
  new Map<string, () => number>([
    ...Object.entries(KEYS).flatMap(([first, names]) =>
      names.map((name, i) => [name, () => engine.key(Number(first) + i)] as const),
    ),
    ...MOUSE_BUTTONS.map((name, i) => [name, () => engine.mouseButton(i)] as const),
  ]),
);
