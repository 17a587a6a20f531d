"""The ground's textures, the sea's ripples and the sky."""

from math import cos, exp, pi, radians, sin, tau

from maths import add, mix, noise, scaled, scramble, smoothstep
from palette import GRASS, GRASS_LIGHT, PATH, ROCK, ROCK_LIGHT, SAND, STONE, color, srgb_byte
from png import png

SUN_HEIGHT, SUN_TURN = radians(19), radians(-68)  # As in levels/lighting.usda.


def cell(u, v, count, seed):
    """A number from 0 to 1 for the nearest of count by count points, and the distance to it."""
    x, y = u * count, v * count

    def candidate(i, j):
        key = (seed, i % count, j % count)
        dx, dy = i + scramble(*key, 1) - x, j + scramble(*key, 2) - y
        return (dx * dx + dy * dy) ** 0.5, scramble(*key)

    return min(candidate(int(x) + i, int(y) + j) for i in (-1, 0, 1) for j in (-1, 0, 1))[::-1]


def tile(color_at, side=128):
    return png(side, side, lambda x, y: [srgb_byte(c) for c in color_at(x / side, y / side)])


def grass(u, v):
    patches = 0.55 * noise(u * 3, v * 3, 1, 3) + 0.3 * noise(u * 8, v * 8, 2, 8)
    return mix(GRASS, GRASS_LIGHT, 0.38 + 0.42 * patches + 0.12 * noise(u * 32, v * 32, 3, 32))


def sand(u, v):
    return scaled(SAND, 0.95 + 0.04 * sin(tau * (5 * v + 0.7 * noise(u * 4, v * 4, 4, 4))))


def path(u, v):
    shade, distance = cell(u, v, 9, 5)
    pebble = smoothstep(0.3, 0.22, distance / (0.3 + shade)) * (shade > 0.55)
    return mix(scaled(PATH, 0.96 + 0.07 * noise(u * 5, v * 5, 6, 5)), STONE, 0.7 * pebble)


def rock(u, v):
    # Darker than the boulders, since cliffs face the low sun.
    return scaled(mix(ROCK, ROCK_LIGHT, 0.85 * cell(u, v, 9, 7)[0]), 0.66)


def ripples(side=128):
    """Red and green are slopes, and blue is a height."""

    def height(x, y):
        u, v = x / side, y / side
        return 0.7 * noise(u * 6, v * 6, 8, 6) + 0.3 * noise(u * 13 + 0.4, v * 13 + 0.3, 9, 13)

    def pixel(x, y):
        here = height(x, y)
        parts = (4 * (height(x + 1, y) - here), 4 * (height(x, y + 1) - here), here)
        return [round(127.5 + 127 * min(max(part, -1), 1)) for part in parts]

    return png(side, side, pixel)


def gradient(stops, place):
    result = color(stops[0][1])
    for (start, _), (end, code) in zip(stops, stops[1:]):
        result = mix(result, color(code), min(max((place - start) / (end - start), 0), 1))
    return result


def sky(width=1024):
    sunward = ((0, 0xFFC47E), (0.1, 0xFFD596), (0.3, 0xEFCBB0), (0.7, 0x8FA6CF), (1.4, 0x6486C4))
    away = ((0, 0xF2BDA4), (0.08, 0xE8B4B2), (0.24, 0xB0ABCE), (0.6, 0x7896CC), (1.4, 0x6486C4))
    heights = [pi * (0.5 - (row + 0.5) / (width // 2)) for row in range(width // 2)]
    rows = [(gradient(away, height), gradient(sunward, height)) for height in heights]
    sea = color(0x8A8478)

    def cloud(u, height):
        v = 15 * height**0.7
        return (
            noise(u * 14, v, 10, 14)
            + 0.4 * noise(u * 41, v * 2.3, 11, 41)
            + 0.16 * noise(u * 110, v * 5, 12, 110)
        )

    def pixel(column, row):
        u, height = (column + 0.5) / width, heights[row]
        facing = cos(tau * (u - 0.5) + SUN_TURN)  # A USD dome has +Z at its centre.
        light = mix(*rows[row], smoothstep(-0.7, 1, facing))
        if height < 0:
            light = mix(light, sea, smoothstep(-0.06, -0.4, height))
        elif height < 0.9:
            nearness = sin(height) * sin(SUN_HEIGHT) + cos(height) * cos(SUN_HEIGHT) * facing
            light = add(light, scaled((0.7, 0.42, 0.1), exp(28 * (nearness - 1))))
            band = smoothstep(0.01, 0.08, height) * smoothstep(0.7, 0.25, height)
            thickness = cloud(u, height) + band - 1.12 if band else 0
            if thickness > 0:
                lit = smoothstep(-0.25, 0.25, cloud(u, height + 0.012) + band - 1.12 - thickness)
                body = mix(color(0xEDC2B8), color(0xFFEBC8), lit)
                light = mix(light, body, 0.85 * smoothstep(0, 0.25, thickness))
            light = mix(light, (1, 1, 0.9), smoothstep(0.9982, 0.9992, nearness))
        return [srgb_byte(c) for c in light]

    return png(width, width // 2, pixel)


FILES = {
    "textures/ripples.png": ripples,
    "textures/sky.png": sky,
    **{
        f"textures/{paint.__name__}.png": lambda paint=paint: tile(paint)
        for paint in (grass, sand, path, rock)
    },
}
