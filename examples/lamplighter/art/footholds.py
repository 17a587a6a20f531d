"""What the hero crosses the water and climbs by: turtles, toadstools and clouds."""

from math import exp, sin, tau

from gltf import Clip, Node, Pose, glb
from maths import scramble
from mesh import Material, ball, boulder, join, lathe
from palette import BLUSH, CREAM, GOLD, GRASS_LIGHT, INK, LEAF, LILAC, PINE, RED, SAND, WOOD

VAPOUR = Material("Vapour", emissive=(0.3, 0.22, 0.26))
GILLS = Material("Gills", emissive=(0.22, 0.12, 0.04))


def turtle():
    """The top of its shell is at the origin, and it faces +Z."""
    plates = lathe([(1.25, -0.42), (1.08, -0.17), (0.6, 0)], PINE, 9)
    plates = plates.tint(lambda i, _: (LEAF if i % 2 else WOOD, 0.35 + 0.5 * scramble(i)))
    rim = lathe([(1.1, -0.75), (1.4, -0.5), (1.25, -0.42)], SAND, 9, False).mottle(0.25)
    eye = ball(0.06, INK, 5, 3).at(0.24, -0.1, 1.98)
    head = ball(0.33, GRASS_LIGHT, 7, 5).scale(1, 0.85, 1.25).at(0, -0.22, 1.75)
    neck = ball(0.25, GRASS_LIGHT, 6, 4).scale(1, 0.9, 1.8).at(0, -0.42, 1.35)
    flipper = ball(0.3, GRASS_LIGHT, 6, 4).scale(2.2, 0.35, 1).at(0.4)
    side = flipper.turn(y=20).at(1.1, -0.5, 0.8) + flipper.scale(0.7).turn(y=55).at(0.8, -0.5, -1.1)
    skin = (head + neck + side + side.mirrored()).fade(LEAF, -0.1, -0.9).mottle(0.1)
    return glb(Node("Turtle", (plates + rim).scale(1, 1, 1.1) + skin + eye + eye.mirrored()))


def cap(sides):
    """Its top is at the origin."""
    dome = lathe([(1.75, -0.85), (1.85, -0.65), (1.45, -0.25), (0.75, -0.04), (0, 0)], RED, sides)
    spot = lathe([(0.25, -0.04), (0.19, 0.045)], CREAM, 6)
    spots = spot.turn(x=16).at(0, -0.14, 1.08).around(5) + spot.at(0.15, -0.02, 0.1)
    if sides > 8:
        spots += spot.scale(0.85).turn(x=44).at(0, -0.45, 1.61).turn(y=15).around(6)
    return dome.fade(BLUSH, -0.6, 1.2).mottle(0.1) + spots


def toadstool():
    """Its stalk is long enough to reach the ground from any height that the level needs."""

    def bounce(t):
        squash = 0.45 * sin(2.5 * tau * t) * exp(-3 * t)
        return {"Cap": Pose(scale=(1 + squash / 3, 1 - squash, 1 + squash / 3))}

    gills = lathe([(0.4, -1.2), (1.75, -0.85)], SAND, 12, False)
    gills = gills.tint(lambda i, _: (WOOD, 0.5 * (i % 2))).made_of(GILLS)
    stalk = lathe([(0.8, -15), (0.52, -6), (0.4, -2), (0.42, -1)], CREAM).fade(SAND, -1, -7)
    frill = lathe([(0.42, -2), (0.72, -2.1), (0.4, -1.65)], CREAM, caps=False)
    return glb(
        Node("Stalk", (stalk + frill).mottle(0.08)),
        Node("Cap", (cap(12) + gills).at(y=1.1), (0, -1.1, 0)),
        clips=[Clip("bounce", 0.7, bounce)],
    )


def mushrooms():
    """A clump of small ones, which is only for show."""
    one = cap(7).at(y=2.4) + lathe([(0.6, -1), (0.4, 1.6)], CREAM, 5, False)
    tan = one.tint(lambda _, face: (GOLD, 0.6 * (face.corners[0].color != CREAM)))
    return glb(Node("Body", one.scale(0.2).turn(z=8) + tan.scale(0.12).turn(z=-15).at(0.5, 0, 0.2)))


def cloud():
    """Its top is at the origin."""
    heart = boulder(1.3, CREAM, 1).scale(1, 0.45, 1).at(y=-0.52)
    puffs = join(
        boulder(0.6 + 0.2 * scramble(i), CREAM, i).scale(1, 0.7, 1).at(0, -0.52, 1.1).turn(y=72 * i)
        for i in range(5)
    )
    return glb(Node("Cloud", (heart + puffs).fade(LILAC, -0.2, -1.5).smooth().made_of(VAPOUR)))


FILES = {f"models/{make.__name__}.glb": make for make in (turtle, toadstool, mushrooms, cloud)}
