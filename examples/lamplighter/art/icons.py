"""The HUD's icons: outlined polygons, from -1 to 1 with Y up."""

from math import cos, hypot, sin, tau

from maths import mix, smoothstep
from palette import (
    BRASS,
    CREAM,
    FLAME,
    GLOOM,
    GOLD,
    INK,
    RED,
    ROCK,
    ROCK_LIGHT,
    STONE,
    color,
    srgb_byte,
)
from pickups import heart_outline
from png import png

SIDE, OUTLINE = 64, 0.1


def distance(points, x, y):
    """To a polygon's edge, and negative inside."""
    nearest, inside = 9, False
    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1]):
        dx, dy = bx - ax, by - ay
        share = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0), 1)
        nearest = min(nearest, hypot(ax + dx * share - x, ay + dy * share - y))
        inside ^= (ay > y) != (by > y) and x < ax + dx * (y - ay) / dy
    return -nearest if inside else nearest


def icon(*layers):
    """Each layer is a polygon, with its colours at the bottom and at the top of the picture."""

    def pixel(column, row):
        x, y, soft = (2 * column + 1) / SIDE - 1, 1 - (2 * row + 1) / SIDE, 1.3 / SIDE
        light, nearest = INK, 9
        for points, low, high in layers:
            edge = distance(points, x, y)
            light = mix(light, mix(low, high, (y + 1) / 2), smoothstep(soft, -soft, edge))
            nearest = min(nearest, edge)
        return (*map(srgb_byte, light), round(255 * smoothstep(soft, -soft, nearest - OUTLINE)))

    return png(SIDE, SIDE, pixel)


def placed(points, size, x=0, y=0):
    return [(x + a * size, y + b * size) for a, b in points]


CIRCLE = [(sin(tau * i / 20), cos(tau * i / 20)) for i in range(20)]
DROP = [(0.92 * x * ((1 - y) / 2) ** 0.5 + 0.2 * max(y, 0) ** 2, y) for x, y in CIRCLE]
HEART = placed(heart_outline(32), 0.85, y=0.02)
BOWL = [(-0.62, -0.08), (0.62, -0.08), (0.4, -0.42), (-0.4, -0.42)]
FOOT = [(-0.16, -0.42), (0.16, -0.42), (0.2, -0.68), (0.45, -0.85), (-0.45, -0.85), (-0.2, -0.68)]


def flame(size, y):
    return (
        (placed(DROP, size, y=y), color(0xE8502A), FLAME),
        (placed(DROP, size * 0.55, y=y - size * 0.32), GOLD, CREAM),
    )


ICONS = {
    "heart": ((HEART, RED, color(0xFF6E66)), (placed(CIRCLE, 0.13, -0.44, 0.4), CREAM, CREAM)),
    "heart_empty": ((HEART, GLOOM, color(0x5E5070)),),
    "ember": flame(0.86, 0),
    "beacon": (*flame(0.56, 0.3), (FOOT, STONE, STONE), (BOWL, BRASS, GOLD)),
    "beacon_unlit": ((FOOT, ROCK, ROCK), (BOWL, ROCK, ROCK_LIGHT)),
}

FILES = {
    f"textures/icon_{name}.png": lambda layers=layers: icon(*layers)
    for name, layers in ICONS.items()
}
