import type { ReactNode } from "react";
import { quit } from "vela";
import { Pressable, ScrollView, StyleSheet, Text, TextInput, View, useStore } from "vela/ui";
import type { Direction, PressableProps } from "vela/ui";
import { PACES, finish, play, store } from "./state";

const styles = StyleSheet.create({
  backdrop: { alignItems: "center", justifyContent: "center", backgroundColor: "#0008" },
  card: {
    width: 340,
    padding: 24,
    gap: 10,
    borderRadius: 16,
    backgroundColor: "#151c33",
    shadowColor: "#000c",
    shadowRadius: 24,
    shadowOffset: { width: 0, height: 8 },
  },
  title: { fontSize: 40, color: "gold", textAlign: "center", marginBottom: 6 },
  control: { padding: 11, borderRadius: 8, fontSize: 18 },
  row: { flexDirection: "row", justifyContent: "space-between", paddingHorizontal: 12 },
});

function Button({ label, ...props }: PressableProps & { readonly label: string }) {
  return (
    <Pressable
      style={({ hovered, focused, pressed }) => [
        styles.control,
        { backgroundColor: hovered || focused ? "#35477f" : "#232e52" },
        pressed && { transform: [{ scale: 0.97 }] },
      ]}
      {...props}
    >
      <Text style={{ fontSize: 18, textAlign: "center" }}>{label}</Text>
    </Pressable>
  );
}

function Card(props: { title: string; onCancel?: () => void; children: ReactNode }) {
  return (
    <View modal onCancel={props.onCancel} style={[StyleSheet.absoluteFill, styles.backdrop]}>
      <View style={styles.card}>
        <Text style={styles.title}>{props.title}</Text>
        {props.children}
      </View>
    </View>
  );
}

function changePace(step: number): void {
  store.set({ pace: (store.state.pace + step + PACES.length) % PACES.length });
}

function turnPace(direction: Direction): boolean {
  if (direction === "up" || direction === "down") return false;
  changePace(direction === "left" ? -1 : 1);
  return true;
}

function MainMenu() {
  const { name, pace } = useStore(store, (state) => state);
  return (
    <Card title="Starfall">
      <TextInput
        style={[styles.control, { backgroundColor: "#0b1020" }]}
        value={name}
        placeholder="Your name"
        maxLength={16}
        onChangeText={(text) => store.set({ name: text })}
        onSubmitEditing={play}
      />
      <Button
        label={`‹  ${PACES[pace] ?? ""}  ›`}
        onPress={() => changePace(1)}
        onDirection={turnPace}
      />
      <Button label="Play" autoFocus onPress={play} />
      <Button label="Quit" onPress={quit} />
    </Card>
  );
}

const resume = (): void => store.set({ screen: "playing" });
const leave = (): void => store.set({ screen: "menu" });

function Paused() {
  return (
    <Card title="Paused" onCancel={resume}>
      <Button label="Resume" onPress={resume} />
      <Button label="Give up" onPress={finish} />
    </Card>
  );
}

function GameOver() {
  const scores = useStore(store, (state) => state.scores);
  return (
    <Card title="Game over" onCancel={leave}>
      <ScrollView style={{ maxHeight: 130 }} contentContainerStyle={{ gap: 6 }}>
        {scores.map(({ name, score }, rank) => (
          <View key={rank} style={styles.row}>
            <Text>
              {rank + 1}. {name}
            </Text>
            <Text style={{ color: "gold" }}>{score}</Text>
          </View>
        ))}
      </ScrollView>
      <Button label="Again" onPress={play} />
      <Button label="Menu" onPress={leave} />
    </Card>
  );
}

const SCREENS = { menu: <MainMenu />, playing: null, paused: <Paused />, over: <GameOver /> };

export function Menus() {
  return SCREENS[useStore(store, (state) => state.screen)];
}
