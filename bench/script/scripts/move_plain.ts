// The work of move.ts, as one would first write it.
import { defineScript, scene } from "vela";

const moving = scene.query({ transform: "write", velocity: "read" });

export default defineScript({
  update(_self, dt) {
    moving.each((run) => {
      const transforms = run.floats("transform");
      const velocities = run.floats("velocity");
      for (let i = 0; i < run.count; i++) {
        transforms[10 * i]! += velocities[3 * i]! * dt;
        transforms[10 * i + 1]! += velocities[3 * i + 1]! * dt;
        transforms[10 * i + 2]! += velocities[3 * i + 2]! * dt;
      }
    });
  },
});
