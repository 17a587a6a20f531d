import { defineScript, vec3 } from "vela";

export default defineScript({
  update({ node }, dt) {
    node.position = vec3.add(node.position, vec3(dt));
  },
});
