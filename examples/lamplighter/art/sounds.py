"""The sound effects. They are in D major, as the music is, and balanced to be played at volume one."""

from math import pi, sin

from maths import scramble
from synth import (
    RATE,
    bass,
    bell,
    flute,
    glide,
    harp,
    hiss,
    looped,
    mixed,
    ogg,
    reverberated,
    shaped,
)


def arpeggio(instrument, notes, gap):
    return mixed(*((i * gap, 1, instrument(note)) for i, note in enumerate(notes.split())))


def thump(pitch, seconds):
    return shaped(glide(pitch, pitch / 2.2, seconds, (1, 0.3)), decay=4 / seconds)


def step(seed):
    grit = shaped(hiss(0.12, 800 + 220 * seed, seed), 0.006, 38)
    return mixed((0, 0.5, thump(140 + 14 * seed, 0.08)), (0.004, 1.6, grit))


def jump():
    return mixed(
        (0, 1, shaped(glide(290, 680, 0.18, (1, 0.2, 0.1)), 0.008, 9, 0.06)),
        (0, 0.6, shaped(hiss(0.16, 1500, 1), 0.03, 16)),
    )


def land():
    return mixed((0, 1, thump(150, 0.16)), (0, 2, shaped(hiss(0.18, 650, 2), 0.004, 26)))


def ember():
    return mixed(
        (0, 0.7, bell("A5", 0.3)), (0.06, 1, bell("D6", 0.6)), (0.12, 0.2, bell("A6", 0.5))
    )


def heart():
    return reverberated(arpeggio(bell, "D5 F#5 A5 D6", 0.075), tail=0.3)


def hurt():
    cry = shaped(glide(520, 170, 0.32, (1, 0.4, 0.35, 0.15, 0.12), 0.06), decay=6)
    return mixed(
        (0, 0.8, cry), (0, 1, thump(170, 0.14)), (0, 1.2, shaped(hiss(0.1, 1800, 3), decay=40))
    )


def stomp():
    boing = shaped(glide(190, 760, 0.26, (1, 0.3), 0.09), 0.01, 8)
    return mixed(
        (0, 1, thump(260, 0.12)), (0.05, 0.7, boing), (0, 1.5, shaped(hiss(0.25, 900, 4), decay=16))
    )


def spring():
    twang = shaped(glide(130, 520, 0.45, (1, 0.5, 0.2), 0.16), 0.01, 6, 0.1)
    return mixed((0, 1, thump(110, 0.15)), (0.02, 0.9, twang))


def splash():
    spray = shaped(hiss(0.9, lambda t: 2800 - 2300 * t, 5), 0.025, 5, 0.2)
    pitches = (400 + 600 * scramble(i) for i in range(9))
    bubbles = (
        (0.12 + 0.07 * i, 0.2 - 0.018 * i, shaped(glide(pitch, pitch * 1.8, 0.06), decay=35))
        for i, pitch in enumerate(pitches)
    )
    return mixed((0, 0.6, thump(210, 0.2)), (0, 1.6, spray), *bubbles)


def notice():
    growl = (1, 0.6, 0.5, 0.3, 0.2)
    return mixed(
        (0, 0.8, shaped(glide(170, 140, 0.12, growl, 0.08), 0.015)),
        (0.13, 1, shaped(glide(160, 340, 0.2, growl, 0.08), 0.015, 3, 0.06)),
    )


def beacon():
    whoosh = shaped(hiss(1.6, lambda t: 250 + 1100 * sin(pi * min(t / 1.2, 1)), 6), 0.25, 2, 0.5)
    return reverberated(
        mixed(
            (0, 3, whoosh),
            (0.15, 0.8, bass("D2")),
            (0.25, 0.6, arpeggio(bell, "D5 A5 D6 E6 F#6", 0.11)),
        ),
        0.4,
        tail=0.8,
    )


def deny():
    return arpeggio(lambda note: shaped(harp(note)[: RATE // 4], decay=10), "B3 F#3", 0.13)


def fire():
    def crackle(i):
        pop = shaped(hiss(0.03, 1200 + 2600 * scramble(i, 2), i), 0.0005, 220, 0.01)
        return 5 * scramble(i, 1), 0.2 + 1.3 * scramble(i, 3) ** 4, pop

    gusts = ((i / 2, 1.2 + scramble(i), swell(hiss(1, 240, 100 + i))) for i in range(10))
    return looped(mixed(*gusts, *map(crackle, range(90))), 5)


def swell(sound):
    """Noises that swell so, and overlap by half, have an even loudness."""
    return [sample * sin(pi * i / len(sound)) for i, sample in enumerate(sound)]


def waves():
    def breaker(seed):
        wash = hiss(7, lambda t: 350 + 1100 * sin(pi * (t / 7) ** 0.6) ** 3, seed, 1.4)
        return shaped(swell(wash), 1.5, 0.35, 1)

    deep = ((2 * i, 0.5, swell(hiss(4, 200, 20 + i))) for i in range(6))
    return looped(
        mixed((0, 2, breaker(7)), (4.4, 1.4, breaker(8)), (7.8, 1.7, breaker(9)), *deep), 12
    )


def win():
    call = (
        ("A4", 0, 0.25),
        ("D5", 0.18, 0.25),
        ("F#5", 0.36, 0.25),
        ("A5", 0.54, 0.45),
        ("G5", 0.9, 0.25),
        ("B5", 1.08, 0.25),
        ("C#6", 1.26, 0.25),
        ("D6", 1.44, 1.5),
    )
    return reverberated(
        mixed(
            *((start, 0.8, flute(note, seconds)) for note, start, seconds in call),
            (0, 0.4, arpeggio(harp, "D3 A3 D4 F#4 A4 G3 A3 E4", 0.18)),
            (1.44, 0.6, bass("D2")),
            (1.44, 0.4, arpeggio(harp, "D4 F#4 A4 D5", 0.04)),
            (1.7, 0.25, arpeggio(bell, "A5 D6 F#6 A6", 0.1)),
        ),
        0.4,
    )


def lose():
    return reverberated(
        mixed(
            (0, 0.7, arpeggio(lambda note: flute(note, 0.48), "F#5 D5 C#5", 0.4)),
            (1.2, 0.7, flute("B4", 1.3)),
            (1.2, 0.6, bass("B2")),
            (0, 0.4, arpeggio(harp, "B3 G3 F#3 D4", 0.4)),
        ),
        0.4,
    )


# Each with its peak, in decibels.
SOUNDS = {
    **{f"step{seed}": (lambda seed=seed: step(seed), -19) for seed in (1, 2, 3)},
    "jump": (jump, -15),
    "land": (land, -13),
    "ember": (ember, -11),
    "heart": (heart, -10),
    "hurt": (hurt, -7),
    "stomp": (stomp, -7),
    "spring": (spring, -10),
    "splash": (splash, -8),
    "notice": (notice, -12),
    "beacon": (beacon, -5),
    "deny": (deny, -12),
    "fire": (fire, -9),
    "waves": (waves, -18),
    "menu_move": (lambda: shaped(bell("A5", 0.12), decay=25), -18),
    "menu_select": (lambda: arpeggio(lambda note: bell(note, 0.3), "D5 A5", 0.07), -14),
    "win": (win, -6),
    "lose": (lose, -8),
}

FILES = {
    f"sounds/{name}.ogg": lambda make=make, peak=peak: ogg(peak, make())
    for name, (make, peak) in SOUNDS.items()
}
