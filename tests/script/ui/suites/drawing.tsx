import { Image, ImageBackground, Text, View, useWindowDimensions } from "vela/ui";
import type { Style } from "vela/ui";
import { HEIGHT, WIDTH, check, clear, frames, handle, inject, ink, pixel } from "./driver";
import { rect, same, show, suite } from "./driver";

const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
] as const;
const at = (left: number, top: number, width: number, height: number): Style => ({
  ...{ position: "absolute", left, top, width, height },
});

function Half() {
  return (
    <View style={{ width: useWindowDimensions().width / 2, flex: 1, backgroundColor: "red" }} />
  );
}

suite({
  async "flexbox shares the room"() {
    const [a, b, c] = [handle(), handle(), handle()];
    await show(
      <View style={{ flex: 1, flexDirection: "row", padding: 10, gap: 5, alignItems: "center" }}>
        <View ref={a} style={{ width: "25%", aspectRatio: 1, backgroundColor: "#f00" }} />
        <View
          ref={b}
          style={{ flex: 1, alignSelf: "stretch", backgroundColor: "hsl(120, 100%, 50%)" }}
        />
        <View ref={c} style={[{ flex: 1, height: 20 }, false, [{ flex: 2, marginRight: 5 }]]} />
      </View>,
    );
    same(
      [rect(a), rect(b), rect(c)],
      [
        [10, 52.5, 55, 55],
        [70, 10, 50, 140],
        [125, 70, 100, 20],
      ],
    );
    pixel(10, 80, RED);
    pixel(9, 80, BLACK);
    pixel(119, 149, GREEN);
  },

  async "boxes have borders, corners, clips, order and transforms"() {
    await show(
      <>
        <View
          style={[
            at(0, 0, 40, 40),
            { backgroundColor: "blue", borderColor: "red", borderWidth: 4, borderRadius: 12 },
          ]}
        />
        <View style={[at(50, 0, 40, 40), { borderColor: 0x00_ff_00_ff, borderBottomWidth: 3 }]} />
        <View style={[at(100, 0, 20, 20), { overflow: "hidden" }]}>
          <View style={{ width: 40, height: 40, backgroundColor: "rgb(255 0 0)" }} />
        </View>
        <View style={[at(0, 50, 20, 20), { backgroundColor: "red", zIndex: 1 }]} />
        <View style={[at(10, 50, 20, 20), { backgroundColor: "blue" }]} />
        <View style={[at(50, 50, 20, 20), { backgroundColor: "red", opacity: 0 }]} />
        <View
          style={[
            at(100, 100, 40, 4),
            { backgroundColor: "lime", transform: [{ rotate: "90deg" }, { translateX: 20 }] },
          ]}
        />
        <View
          style={[
            at(180, 20, 20, 20),
            { shadowColor: "red", shadowOffset: { width: 0, height: 40 } },
          ]}
        />
      </>,
    );
    pixel(0, 0, BLACK);
    pixel(20, 1, RED);
    pixel(20, 20, BLUE);
    pixel(70, 38, GREEN);
    pixel(70, 1, BLACK);
    pixel(119, 19, RED);
    pixel(121, 10, BLACK);
    pixel(15, 60, RED);
    pixel(25, 60, BLUE);
    pixel(60, 60, BLACK);
    pixel(120, 138, GREEN);
    pixel(120, 95, BLACK);
    pixel(190, 70, RED);
  },

  async "text wraps in its room, and its ink stays within its element"() {
    const [one, many, cut] = [handle(), handle(), handle()];
    const story = "The quick brown föx jumps over the lazy dog";
    await show(
      <View style={{ width: 120, alignItems: "flex-start" }}>
        <Text ref={one} style={{ lineHeight: 20 }}>
          a <Text>b</Text> {3}
        </Text>
        <Text ref={many} style={{ lineHeight: 20, padding: 5 }}>
          {story}
        </Text>
        <Text ref={cut} style={{ lineHeight: 20 }} numberOfLines={1}>
          {story}
        </Text>
      </View>,
    );
    same([rect(one)[3], rect(many)[3], rect(cut)[3]], [20, 4 * 20 + 10, 20]);
    const [, , right = 0, bottom = 0] = ink();
    check(
      right > 90 && right <= 120 && bottom > 120 && bottom <= 130,
      `ink to ${right}, ${bottom}`,
    );
    await clear();
    await show(<Text style={{ textAlign: "right" }}>end</Text>);
    check((ink()[0] ?? 0) > WIDTH - 40, "the text is not on the right");
  },

  async "text is laid out again once its font has loaded"() {
    const text = handle();
    const style: Style = { alignSelf: "flex-start", fontFamily: "/chinese.ttc", fontSize: 20 };
    await show(
      <Text ref={text} style={style}>
        你好世界
      </Text>,
    );
    const isSquare = async (tries: number): Promise<boolean> =>
      rect(text)[2] === 4 * 20 || (tries > 0 && frames(1).then(() => isSquare(tries - 1)));
    check(await isSquare(200), `it is ${rect(text).join()}`);
    await frames();
    check((ink()[2] ?? 0) > 74, "it is not drawn in that font");
  },

  async "images take their size once they have loaded, and fit their room"() {
    const [natural, tall] = [handle(), handle()];
    const sharp: Style = { imageRendering: "pixelated" };
    await show(
      <View style={{ alignItems: "flex-start" }}>
        <Image ref={natural} source="/flag.png" />
        <Image ref={tall} source={{ uri: "/flag.png" }} style={[sharp, { height: 20 }]} />
        <Image source="/flag.png" resizeMode="contain" style={[sharp, at(50, 0, 40, 40)]} />
        <Image source="/flag.png" style={[sharp, at(120, 0, 40, 40)]} />
        <ImageBackground source="/flag.png" imageStyle={sharp} style={at(0, 100, 40, 40)} />
      </View>,
    );
    const loaded = async (): Promise<void> =>
      rect(natural)[2] === 0 ? frames(1).then(loaded) : frames();
    await loaded();
    same(
      [rect(natural), rect(tall)],
      [
        [0, 0, 2, 1],
        [0, 1, 40, 20],
      ],
    );
    pixel(55, 5, BLACK);
    pixel(55, 20, RED);
    pixel(155, 2, BLUE);
    pixel(165, 20, BLACK);
    pixel(35, 138, BLUE);
  },

  async "a design size scales, and a resize lays out again"() {
    await show(<Half />, { designSize: { width: 60, height: 40 } });
    same(ink(), [0, 0, WIDTH / 2, HEIGHT]);
    inject("resize", 320, HEIGHT);
    await frames();
    pixel(159, 9, RED, 320);
    pixel(160, 9, BLACK, 320);
    inject("resize", WIDTH, HEIGHT);
    await frames();
  },
});
