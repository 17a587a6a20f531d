import { defineScript, vec3 } from "vela";

export default defineScript({
  update({ node }, dt) {
    node.set("transform", { position: vec3(node.get("transform")!.position.x + dt) });
  },
});
