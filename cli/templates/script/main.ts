// Roll over the coins with W, A, S and D. Change a number and save: the game goes on from where it is.
import { assets, defineScript, input, quit, scene, shapes, vec3 } from "vela";

const SPEED = 6;
const COINS = 8;

export default defineScript({
  // What is declared here is kept when the script is reloaded.
  state: () => ({ score: 0 }),

  start(self) {
    const camera = scene.create({ name: "Camera", position: vec3(0, 11, 12), camera: {} });
    camera.lookAt(vec3());
    scene.create({
      name: "Ground",
      mesh: shapes.plane(16),
      material: assets.createMaterial({ color: [0.1, 0.25, 0.1] }),
    });
    scene.create({
      name: "Player",
      position: vec3(0, 0.5, 0),
      mesh: shapes.sphere(0.5),
      material: assets.createMaterial({ color: [0.8, 0.1, 0.05] }),
    });

    const mesh = shapes.torus(0.35, 0.12);
    const material = assets.createMaterial({ color: [1, 0.7, 0.1], metallic: 1, roughness: 0.3 });
    for (let i = 0; i < COINS; i++) {
      const angle = (2 * Math.PI * i) / COINS;
      const position = vec3(5 * Math.cos(angle), 0.6, 5 * Math.sin(angle));
      scene.create({ name: "Coin", position, mesh, material, script: "/coin.ts" });
    }

    self.on("collected", () => console.log(`Coins: ${++self.state.score} of ${COINS}`));
  },

  update(_self, dt) {
    const way = vec3.normalize(vec3(input.axis("A", "D"), 0, input.axis("W", "S")));
    scene.find("/Player")?.translate(vec3.scale(way, SPEED * dt));
    if (input.pressed("Escape")) quit();
  },
});
