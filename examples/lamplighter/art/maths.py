"""Vectors as tuples, rotations and smooth noise."""

from math import cos, floor, radians, sin, sqrt


def add(a, b):
    return tuple(x + y for x, y in zip(a, b))


def subtract(a, b):
    return tuple(x - y for x, y in zip(a, b))


def scaled(a, factor):
    return tuple(x * factor for x in a)


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a):
    length = sqrt(sum(x * x for x in a))
    return scaled(a, 1 / length) if length > 1e-12 else (0, 1, 0)


def lerp(a, b, share):
    return a + (b - a) * share


def mix(a, b, share):
    return tuple(lerp(x, y, share) for x, y in zip(a, b))


def smoothstep(start, end, value):
    """Zero at start and one at end, which may be the lesser."""
    t = min(max((value - start) / (end - start), 0), 1)
    return t * t * (3 - 2 * t)


def quaternion(x=0, y=0, z=0):
    """A turn about X, then Y, then Z, in degrees. As in glTF, w comes last."""
    (sx, cx), (sy, cy), (sz, cz) = ((sin(radians(a) / 2), cos(radians(a) / 2)) for a in (x, y, z))
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


def rotate(turn, point):
    twice = scaled(cross(turn, point), 2)
    return add(add(point, scaled(twice, turn[3])), cross(turn, twice))


def scramble(*integers):
    """A number from 0 to 1 that depends only on the integers."""
    state = 0x9E3779B9
    for integer in integers:
        state = (state ^ integer) * 0x85EBCA6B & 0xFFFFFFFF
        state = (state ^ state >> 15) * 0xC2B2AE35 & 0xFFFFFFFF
        state ^= state >> 13
    return state / 2**32


def noise(x, y, seed=0, period=1 << 20):
    """Value noise from -1 to 1, with a feature in each unit, which repeats after the period."""
    column, row = floor(x), floor(y)
    across, down = smoothstep(0, 1, x - column), smoothstep(0, 1, y - row)
    a, b, c, d = (
        scramble(seed, (column + i) % period, (row + j) % period) for j in (0, 1) for i in (0, 1)
    )
    return lerp(lerp(a, b, across), lerp(c, d, across), down) * 2 - 1
