import { defineScript, scene } from "vela";

const moving = scene.query({ transform: "write", velocity: "read" });

function move(transforms: Float32Array, velocities: Float32Array, dt: number): void {
  for (let t = 0, v = 0; v < velocities.length; t += 10, v += 3) {
    transforms[t]! += velocities[v]! * dt;
    transforms[t + 1]! += velocities[v + 1]! * dt;
    transforms[t + 2]! += velocities[v + 2]! * dt;
  }
}

export default defineScript({
  update: (_self, dt) =>
    moving.each((run) => move(run.floats("transform"), run.floats("velocity"), dt)),
});
