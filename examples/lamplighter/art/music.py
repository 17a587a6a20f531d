"""The island's tune: a slow waltz in D for flute, bells and harp."""

from maths import scramble
from synth import bass, bell, flute, harp, looped, mixed, ogg, reverberated

BEAT = 0.5

# The bass, and then the harp's notes from the bottom.
CHORDS = {
    "D": "D2 D3 A3 D4 F#4",
    "G": "G2 G3 B3 D4 G4",
    "A": "A2 E3 A3 C#4 E4",
    "Bm": "B2 F#3 B3 D4 F#4",
    "Em": "E2 E3 B3 E4 G4",
    "F#m": "F#2 F#3 A3 C#4 F#4",
}

# A bar is a chord and six half beats, in which a dash holds the note before.
OPENING = ["D A4 - D5 - E5 -", "D F#5 - - E5 D5 -", "G B4 - D5 - G5 -", "D F#5 - - - - -"]
QUESTION = ["Bm F#5 - - E5 D5 -", "G B4 - - - D5 -", "Em E5 - - F#5 G5 F#5", "A E5 - - - - -"]
ANSWER = ["Em G5 - - F#5 E5 -", "A C#5 - A4 - E5 -", "D D5 - - - - -", "D - - - - - -"]
BRIDGE = [
    "G B5 - - A5 G5 -",
    "D A5 - F#5 - D5 -",
    "Em G5 - - F#5 E5 -",
    "Bm F#5 - - - D5 -",
    "G B4 - D5 - G5 -",
    "F#m A5 - - - F#5 -",
    "Em G5 - B5 - G5 -",
    "A E5 - - - C#5 -",
]

# With the levels of the flute and of the bells.
SECTIONS = [
    (OPENING + QUESTION, 0, 0.5),
    (OPENING + ANSWER, 0.36, 0),
    (BRIDGE, 0.34, 0.12),
    (OPENING + ANSWER, 0.3, 0.3),
]


def notes():
    """Each is a start, a level, a sound, and a place from zero at the left to one at the right."""
    bars = [(bar.split(), *levels) for section, *levels in SECTIONS for bar in section]
    for number, ((chord, *melody), flute_level, bell_level) in enumerate(bars):
        root, *strings = CHORDS[chord].split()
        yield 3 * number * BEAT, 0.36, bass(root), 0.5
        for i, (string, note) in enumerate(zip((0, 1, 2, 3, 2, 1), melody)):
            start = (3 * number + i / 2) * BEAT
            touch = 0.15 + 0.06 * scramble(number, i)
            yield start + 0.012 * scramble(i, number), touch, harp(
                strings[string]
            ), 0.25 + 0.06 * string
            if note != "-":
                held = next((k for k in range(i + 1, 6) if melody[k] != "-"), 6) - i
                yield start, flute_level, flute(note, held * BEAT / 2 + 0.1), 0.55
                yield start, bell_level, bell(note, 1.4), 0.68


def music():
    seconds = 3 * BEAT * sum(len(section) for section, *_ in SECTIONS)

    def channel(side):
        dry = mixed(
            *(
                (start, level * (1 - abs(side - place)) ** 0.5, sound)
                for start, level, sound, place in notes()
                if level
            )
        )
        return looped(reverberated(dry, 0.45, seed=side), seconds)

    return ogg(-14, channel(0), channel(1))


FILES = {"sounds/music.ogg": music}
