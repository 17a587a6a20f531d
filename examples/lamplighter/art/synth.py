"""A small synthesizer. A sound is a list of samples."""

import subprocess
from array import array
from functools import cache
from math import exp, pi, sin, tau
from random import Random

RATE = 32000
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def hertz(note):
    """Of a name such as A4 or F#5."""
    return 440 * 2 ** ((SEMITONES[note[0]] + ("#" in note) + 12 * int(note[-1]) - 57) / 12)


def times(seconds):
    return (i / RATE for i in range(round(seconds * RATE)))


def shaped(sound, attack=0.003, decay=0, release=0.03):
    """It rises from silence, falls by a factor of e^decay each second, and ends in silence."""
    seconds = len(sound) / RATE
    return [
        sample * min(t / attack, 1, (seconds - t) / release) * exp(-decay * t)
        for t, sample in zip(times(seconds), sound)
    ]


def glide(start, end, seconds, overtones=(1,), wobble=0):
    sound, phase = [], 0
    for t in times(seconds):
        phase += (
            tau * start * (end / start) ** (t / seconds) * (1 + wobble * sin(tau * 22 * t)) / RATE
        )
        sound.append(sum(level * sin(phase * (i + 1)) for i, level in enumerate(overtones)))
    return sound


def hiss(seconds, centre, seed, width=1):
    """Noise through a band-pass filter. The centre is in hertz, or a function of time."""
    random, sound, low, band = Random(seed).random, [], 0, 0
    for t in times(seconds):
        step = 2 * sin(pi * (centre(t) if callable(centre) else centre) / RATE)
        low += step * band
        band += step * (2 * random() - 1 - low - width * band)
        sound.append(band)
    return sound


def struck(note, seconds, partials, attack=0.003):
    """Each partial is a multiple of the pitch, a level and a decay."""
    waves = [
        (tau * hertz(note) * ratio, level, decay)
        for ratio, level, decay in partials
        if hertz(note) * ratio < 0.4 * RATE
    ]
    return shaped(
        [
            sum(level * sin(speed * t) * exp(-decay * t) for speed, level, decay in waves)
            for t in times(seconds)
        ],
        attack,
        release=seconds / 4,
    )


@cache
def bell(note, seconds=1):
    return struck(note, seconds, ((1, 1, 4), (2, 0.3, 7), (4, 0.14, 14), (5.4, 0.04, 30)))


@cache
def harp(note):
    return struck(note, 1.3, ((1, 1, 3), (2, 0.45, 4.5), (3, 0.2, 7), (4, 0.08, 11)), 0.005)


@cache
def bass(note):
    return struck(note, 1.8, ((1, 1, 1.6), (2, 0.5, 2.4), (3, 0.15, 4)), 0.012)


@cache
def flute(note, seconds):
    speed = tau * hertz(note)
    phases = (speed * (t + 1.3e-4 * min(t * 2, 1) * sin(tau * 5 * t)) for t in times(seconds))
    return shaped([sin(p) + 0.22 * sin(2 * p) + 0.09 * sin(3 * p) for p in phases], 0.04, 0.5, 0.14)


def mixed(*parts):
    """Each part is a start in seconds, a level and a sound."""
    total = [0] * max(round(start * RATE) + len(sound) for start, _, sound in parts)
    for start, level, sound in parts:
        first = round(start * RATE)
        span = slice(first, first + len(sound))
        total[span] = [a + level * b for a, b in zip(total[span], sound)]
    return total


def reverberated(sound, wet=0.25, seed=0, tail=1.5):
    """Schroeder's design: combs side by side, and then all-passes. Each seed is another room."""
    dry = sound + [0] * round(tail * RATE)
    room = [0] * len(dry)
    for delay in (1116, 1277, 1422, 1617):
        delay += 23 * seed
        line, dull = [0] * delay, 0
        for i, sample in enumerate(dry):
            dull += 0.55 * (line[i] - dull)
            line.append(sample + 0.78 * dull)
        room = [a + b / 4 for a, b in zip(room, line)]
    for delay in (225, 556):
        line = [0] * delay
        for i, sample in enumerate(room):
            line.append(sample + 0.5 * line[i])
            room[i] = line[i] - 0.5 * line[-1]
    return shaped([a + wet * b for a, b in zip(dry, room)], 1 / RATE, release=tail / 2)


def looped(sound, seconds):
    """What rings on past the end is heard at the start."""
    length = round(seconds * RATE)
    return mixed((0, 1, [0] * length), (0, 1, sound[:length]), (0, 1, sound[length:]))


def ogg(peak, *channels):
    """Vorbis, with the loudest sample at the peak, in decibels."""
    gain = 32767 * 10 ** (peak / 20) / max(max(map(abs, channel)) for channel in channels)
    samples = array("h", (round(sample * gain) for frame in zip(*channels) for sample in frame))
    command = [
        "oggenc",
        "--quiet",
        "--quality=3",
        "--serial=1",
        "--raw",
        f"--raw-rate={RATE}",
        f"--raw-chan={len(channels)}",
        "-",
    ]
    return subprocess.run(
        command, input=samples.tobytes(), stdout=subprocess.PIPE, check=True
    ).stdout
