import { defineScript, emit, scene, vec3 } from "vela";

export default defineScript({
  update({ node }, dt) {
    node.rotate(vec3(1, 0, 0), 2 * dt);
    const player = scene.find("/Player");
    if (player && vec3.distance(player.position, node.position) < 1) {
      emit("collected");
      node.destroy();
    }
  },
});
