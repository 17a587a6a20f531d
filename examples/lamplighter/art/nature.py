"""Trees, bushes, rocks, grass and flowers."""

from math import cos, sin, tau

from gltf import Node, glb
from maths import scramble
from mesh import THIN, boulder, join, lathe, polygon, tube
from palette import (
    AUTUMN,
    AUTUMN_LIGHT,
    CREAM,
    GOLD,
    GRASS,
    GRASS_LIGHT,
    LEAF,
    LEAF_LIGHT,
    LILAC,
    MOSS,
    PINE,
    PINE_LIGHT,
    RED,
    ROCK,
    ROCK_LIGHT,
    WOOD_DARK,
)


def broadleaf(dark, light, seed):
    trunk = tube(
        [(0, -0.5, 0), (0, 0.35, 0), (0.12, 1.5, 0.05), (0, 3, 0)],
        [0.45, 0.25, 0.19, 0.14],
        WOOD_DARK,
        6,
    ) + tube([(0.1, 1.5, 0), (0.7, 2.2, 0.3), (1, 3, 0.4)], [0.13, 0.1, 0.07], WOOD_DARK, 4)
    clumps = ((1.55, 0, 3.9, 0), (1.1, 1.2, 3.2, 0.5), (1.05, -1.1, 3.1, 0.4), (0.95, 0, 3.2, -1.2))
    crown = join(
        boulder(radius, dark, seed + i, fine=i < 3).scale(1, 0.85, 1).at(*place)
        for i, (radius, *place) in enumerate(clumps)
    )
    return trunk.mottle() + crown.fade(light, 2.2, 5).mottle(0.14)


def pine():
    tiers = join(
        lathe([(0.2, y + 0.25), (radius, y), (0, y + 2)], PINE, 7, False)
        .roughen(0.1, i)
        .fade(PINE_LIGHT, y - 0.3, y + 2)
        .turn(y=25 * i)
        for i, (radius, y) in enumerate(((1.7, 1.6), (1.4, 2.6), (1.05, 3.6), (0.7, 4.5)))
    )
    return lathe([(0.36, -0.5), (0.2, 0.5), (0.16, 2)], WOOD_DARK, 6) + tiers.mottle()


def bush():
    clumps = join(
        boulder(radius, LEAF, i, fine=False).at(x, radius * 0.5, z)
        for i, (radius, x, z) in enumerate(((0.7, 0, 0), (0.5, 0.65, 0.2), (0.45, -0.55, 0.3)))
    )
    return clumps.fade(LEAF_LIGHT, -0.1, 1.2).mottle()


def rock():
    stone = boulder(1, ROCK, 4, fine=False).scale(1.1, 0.8, 0.9).at(y=0.25)
    chip = boulder(0.45, ROCK, 9, fine=False).at(0.95, 0.05, 0.45)
    return (stone + chip).fade(ROCK_LIGHT, -0.3, 0.8).mottle().topped(MOSS, 0.35)


def crag():
    stack = lathe([(1.7, -2), (1.35, 0.6), (1.2, 1.9), (0.7, 2.7)], ROCK, 6).roughen(0.28, 2)
    shape = stack + stack.scale(0.6).turn(y=70).at(1.4, -0.2, 0.5)
    return shape.fade(ROCK_LIGHT, -0.5, 2.6).mottle(0.2).topped(MOSS, 0.8)


def blades(count):
    def blade(i):
        tall = 0.25 + 0.25 * scramble(i, 1)
        leaf = polygon([(-0.045, -0.05, 0), (0.045, -0.05, 0), (0, tall, 0.14)], GRASS)
        return leaf.turn(y=90 * scramble(i, 3)).at(z=0.05 + 0.25 * scramble(i, 2)).turn(y=137 * i)

    return join(map(blade, range(count))).fade(GRASS_LIGHT, -0.05, 0.35)


def flowers(petal):
    def flower(i):
        tall = 0.3 + 0.07 * i
        petals = polygon(
            [(0, 0, 0), (-0.045, 0.02, 0.07), (0, 0.025, 0.11), (0.045, 0.02, 0.07)], petal
        )
        heart = polygon(
            [(0.035 * sin(tau * k / 5), 0.02, 0.035 * cos(tau * k / 5)) for k in range(5)], GOLD
        )
        stem = polygon([(-0.015, 0, 0), (0.015, 0, 0), (0, tall, 0)], LEAF)
        return (stem + (petals.around(5) + heart).turn(x=22).at(y=tall)).at(z=0.24).turn(y=125 * i)

    return join(map(flower, range(3))) + blades(4)


SHAPES = {
    "oak": lambda: broadleaf(LEAF, LEAF_LIGHT, 0),
    "maple": lambda: broadleaf(AUTUMN, AUTUMN_LIGHT, 10),
    "pine": pine,
    "bush": bush,
    "rock": rock,
    "crag": crag,
    "grass": lambda: blades(9).made_of(THIN),
    "daisies": lambda: flowers(CREAM).made_of(THIN),
    "poppies": lambda: flowers(RED).made_of(THIN),
    "asters": lambda: flowers(LILAC).made_of(THIN),
}

FILES = {
    f"models/{name}.glb": lambda make=make: glb(Node("Body", make()))
    for name, make in SHAPES.items()
}
