"""The Gloom King's keep, the bastions that lead to it, their brambles, and his crown."""

from buildings import WINDOW, arched
from gltf import Node, glb
from maths import scramble
from mesh import Material, ball, box, join, lathe, polygon, tube
from palette import (
    BRASS,
    GLOOM,
    GLOOM_LIGHT,
    GOLD,
    INK,
    IRON,
    LILAC,
    MOSS,
    STONE,
    STONE_DARK,
    WOOD,
    WOOD_DARK,
)

THORN = Material("Thorn", emissive=(0.9, 0.25, 1.3))
GILT = Material("Gilt", emissive=(0.5, 0.28, 0.02), roughness=0.35)


def masonry(profile, sides):
    """A course of blocks between each two points of the profile, with their joints staggered."""
    courses = join(
        lathe([low, high], STONE, sides, False).turn(y=180 / sides * (i % 2))
        for i, (low, high) in enumerate(zip(profile, profile[1:]))
    )
    return courses.tint(lambda i, _: (STONE_DARK, scramble(i, sides)))


def paving(radii, sides):
    """It faces up, and its radii descend to zero."""
    rings = lathe([(radius, 0) for radius in radii], STONE, sides, False)
    rings = rings.tint(lambda i, _: (STONE_DARK, 0.9 * scramble(i, 5)))
    return rings.tint(lambda i, _: (MOSS, 0.7 * scramble(i, 6) ** 5))


def core(radius, bottom, top, sides):
    """It fills the gaps between staggered courses."""
    return lathe([(radius, bottom), (radius, top)], STONE_DARK, sides, False).mottle(0.5)


def bastion():
    """Its floor is at the origin."""
    wall = masonry([(3.3 - 0.03 * i, -4 + 0.7 * i) for i in range(6)], 14) + core(3, -4, -0.5, 7)
    rim = lathe([(3, -0.75), (3.5, -0.35), (3.5, 0)], STONE, 14, False).mottle(0.25)
    return glb(Node("Stones", (wall + rim).fade(MOSS, -1.6, -3.6) + paving((3.5, 2.4, 1.2, 0), 14)))


def keep():
    """Its roof is 12 m up, behind a wall that is too high for a gloomling."""
    wall = masonry([(5.6 - 0.035 * i, i - 0.5) for i in range(12)], 20) + core(5.1, 0, 11, 20)
    foot = lathe([(6, -0.5), (5.95, 0.7), (5.4, 1.2)], STONE_DARK, 20, False).mottle(0.25)
    top = lathe([(5.1, 10.3), (6, 11.4), (6, 12.6), (5.5, 12.6), (5.5, 12)], STONE, 20, False)
    merlons = box(1.3, 0.5, 0.5, STONE).at(0, 12.6, 5.68).around(10)
    stone = (wall + foot + (top + merlons).mottle(0.2)).fade(MOSS, 2, -2.5)
    window = arched(1, 1.7, STONE) + arched(0.6, 1.35, INK).made_of(WINDOW).at(0, 0.16, 0.03)
    banner = (
        polygon([(-0.7, 0, 0), (-0.7, -2.6, 0), (0, -3.3, 0), (0.7, -2.6, 0), (0.7, 0, 0)], GLOOM)
        .fade(GLOOM_LIGHT, -6, -1)
        + polygon([(0, -0.9, 0.02), (-0.35, -1.5, 0.02), (0, -2.1, 0.02), (0.35, -1.5, 0.02)], GOLD)
        + box(1.7, 0.12, 0.3, WOOD_DARK).at(z=-0.1)
    )
    door = (
        arched(2.6, 3.4, STONE).scale(1, 1, 4).at(z=5.6)
        + arched(1.9, 3, WOOD).at(z=6.1)
        + join(box(0.04, 2.8, 0.04, WOOD_DARK).at(x, 0, 6.25) for x in (-0.45, 0, 0.45))
        + join(box(1.8, 0.16, 0.1, IRON).at(0, y, 6.25) for y in (0.6, 1.8))
    )
    return glb(
        Node(
            "Stones",
            stone
            + paving((5.5, 4.2, 2.8, 1.4, 0), 20).at(y=12)
            + window.at(0, 7.6, 5.28).turn(y=45).around(4)
            + banner.at(0, 10.2, 5.45).around(4)
            + door,
        )
    )


def bramble():
    """Two arms along Z, at the height of a shin."""
    points = [(0.1 * (-1) ** i, 0.4 + 0.1 * scramble(i), 0.55 * i) for i in range(7)]
    vine = tube(points, [0.2, 0.18, 0.16, 0.15, 0.13, 0.11, 0.03], GLOOM_LIGHT).mottle(0.4)
    spike = lathe([(0.07, 0.05), (0, 0.36)], LILAC, 3, False).made_of(THORN)
    thorns = join(spike.turn(z=137 * i).at(0, 0.45, 0.6 + 0.2 * i) for i in range(13))
    bulb = lathe([(0.55, 0), (0.4, 0.25), (0.5, 0.6), (0.3, 0.95), (0, 1.1)], GLOOM, 7)
    petals = spike.scale(1.5).turn(x=35).at(0, 0.8, 0.15).around(5)
    return glb(
        Node("Bramble", (vine + thorns).around(2) + bulb.fade(GLOOM_LIGHT, 0, 1).mottle() + petals)
    )


def crown():
    band = lathe([(0.17, 0), (0.2, 0.12), (0.16, 0.12)], BRASS, 6)
    point = lathe([(0.07, 0.1), (0, 0.3)], BRASS, 3, False) + ball(0.03, GOLD, 4, 2).at(y=0.3)
    return glb(Node("Crown", (band + point.turn(x=12).at(z=0.13).around(5)).made_of(GILT)))


FILES = {f"models/{make.__name__}.glb": make for make in (bastion, keep, bramble, crown)}
