import { Image, StyleSheet, Text, View, useStore } from "vela/ui";
import { LIVES, store } from "./state";

const styles = StyleSheet.create({
  bar: { flexDirection: "row", justifyContent: "space-between", padding: 12 },
  pill: {
    flexDirection: "row",
    alignItems: "center",
    gap: 10,
    height: 48,
    paddingHorizontal: 18,
    borderRadius: 24,
    backgroundColor: "#0b1020",
  },
});

export function Hud() {
  const { screen, name, score, lives } = useStore(store, (state) => state);
  if (screen === "menu") return null;
  return (
    <View style={styles.bar}>
      <View style={styles.pill}>
        <Text style={{ color: "#9fb0d8" }}>{name}</Text>
        <Text style={{ fontSize: 26, color: "gold" }}>{score}</Text>
      </View>
      <View style={styles.pill}>
        {Array.from({ length: LIVES }, (_, life) => (
          <Image
            key={life}
            source="/heart.png"
            style={{ width: 30, tintColor: life < lives ? "#ff4d6d" : "#2c3550" }}
          />
        ))}
      </View>
    </View>
  );
}
