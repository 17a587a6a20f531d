/** Starfall: catch the stars and dodge the rocks. Edit any of these files while it runs. */
import { assets, defineScript, input, keep, scene, shapes, vec3, view } from "vela";
import type { Node } from "vela";
import { render } from "vela/ui";
import { Hud } from "./hud";
import { Menus } from "./menus";
import { finish, store } from "./state";

const HALF_WIDTH = 6;
const TOP = 10;
const SHIP_SPEED = 11;
const REACH = 1.1;

render(
  <>
    <Hud />
    <Menus />
  </>,
  { designSize: { width: 960, height: 540 } },
);

const world = keep("starfall/world", () => {
  const glow = (red: number, green: number, blue: number) =>
    assets.createMaterial({ color: [red, green, blue], emissive: [red / 2, green / 2, blue / 2] });
  view.setBackground([0.01, 0.015, 0.05]);
  scene.create({ name: "Camera", position: vec3(0, 4, 12), camera: {} });
  return {
    ship: scene.create({ name: "Ship", mesh: shapes.cone(0.8, 1), material: glow(0.1, 0.5, 1) }),
    sky: scene.create({ name: "Sky" }),
    Star: { mesh: shapes.torus(0.3, 0.12), material: glow(1, 0.7, 0.1) },
    Rock: { mesh: shapes.box(0.8), material: assets.createMaterial({ color: [0.3, 0.2, 0.2] }) },
  };
});

function steer(dt: number): void {
  const push = input.axis("Left", "Right") + input.axis("A", "D") + input.gamepad().stick("left").x;
  const x = world.ship.position.x + Math.max(-1, Math.min(push, 1)) * SHIP_SPEED * dt;
  world.ship.position = vec3(Math.max(-HALF_WIDTH, Math.min(x, HALF_WIDTH)), 0, 0);
}

/** The golden ratio spreads them evenly, and the same way in each run. */
function drop(number: number): void {
  const kind = number % 3 === 2 ? "Rock" : "Star";
  const position = vec3((((number * 0.618) % 1) * 2 - 1) * HALF_WIDTH, TOP, 0);
  scene.create({ name: `${kind}${String(number)}`, parent: world.sky, position, ...world[kind] });
}

function fall(thing: Node, dt: number): void {
  const { pace, score, lives } = store.state;
  thing.translate(vec3(0, -(3 + 2 * pace + score / 100) * dt, 0));
  thing.rotate(vec3.normalize(vec3(1, 1, 0)), 2 * dt);
  const hit = vec3.distance(thing.position, world.ship.position) < REACH;
  if (hit && thing.name.startsWith("Star")) store.set({ score: score + 10 * (pace + 1) });
  else if (hit) store.set({ lives: lives - 1 });
  if (hit || thing.position.y < -2) thing.destroy();
}

export default defineScript({
  state: () => ({ dropped: 0, untilDrop: 0, wasPlaying: false }),

  update({ state }, dt) {
    const { screen } = store.state;
    /* The UI has had this frame's input already: the Escape that resumed must not pause again. */
    const mayPause = state.wasPlaying;
    state.wasPlaying = screen === "playing";
    if (screen === "over") for (const thing of world.sky.children) thing.destroy();
    if (screen !== "playing") return;
    if (mayPause && (input.pressed("Escape") || input.gamepad().pressed("Start"))) {
      store.set({ screen: "paused" });
      return;
    }

    steer(dt);
    state.untilDrop -= dt;
    if (state.untilDrop <= 0) {
      state.untilDrop = 0.7;
      drop(state.dropped++);
    }
    for (const thing of world.sky.children) fall(thing, dt);
    if (store.state.lives <= 0) finish();
  },
});
