import { defineScript } from "vela";

export default defineScript({
  update({ node }, dt) {
    node.translate({ x: dt, y: 0, z: 0 });
  },
});
