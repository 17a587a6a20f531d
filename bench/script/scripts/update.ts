import { defineScript } from "vela";

export default defineScript({
  state: () => ({ age: 0 }),
  update(self, dt) {
    self.state.age += dt;
  },
});
