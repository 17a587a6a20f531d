/** What the game and its UI share. It survives reloads. */
import { createStore } from "vela/ui";

export const LIVES = 3;
export const PACES = ["Calm", "Brisk", "Wild"] as const;

interface State {
  screen: "menu" | "playing" | "paused" | "over";
  name: string;
  /** An index into PACES. */
  pace: number;
  score: number;
  lives: number;
  scores: readonly { readonly name: string; readonly score: number }[];
}

export const store = createStore<State>("starfall", {
  screen: "menu",
  name: "Pilot",
  pace: 1,
  score: 0,
  lives: LIVES,
  scores: [],
});

export function play(): void {
  store.set({ screen: "playing", score: 0, lives: LIVES });
}

export function finish(): void {
  const { name, score, scores } = store.state;
  store.set({
    screen: "over",
    scores: [...scores, { name, score }].sort((a, b) => b.score - a.score),
  });
}
