"""Embers and hearts, which bob and spin about their centres."""

from math import cos, sin, tau

from gltf import Clip, Node, Pose, glb
from mesh import Material, join, lathe, loft
from palette import GOLD, RED, WOOD_DARK

# Alternate facets glow differently, as light that is given off has no shading to show a shape.
EMBER_GLOWS = [
    Material("Ember", emissive=(1.5, 0.3, 0)),
    Material("Hot", emissive=(2.4, 1.3, 0.05)),
]
HEART_GLOW = Material("Heart", emissive=(0.9, 0.03, 0.06), roughness=0.35)


def heart_outline(count):
    """Clockwise from the cleft, and two units wide."""
    return [
        (sin(a) ** 3, (13 * cos(a) - 5 * cos(2 * a) - 2 * cos(3 * a) - cos(4 * a) + 2.5) / 16)
        for a in (tau * i / count for i in range(count))
    ]


def floating(shape):
    def idle(t):
        return {"Body": Pose((0, 360 * t, 0), (0, 0.08 * sin(tau * t), 0))}

    return glb(Node("Body", shape), clips=[Clip("idle", 2.4, idle)])


def ember():
    drop = lathe([(0, -0.25), (0.16, -0.17), (0.2, -0.03), (0.1, 0.16), (0, 0.36)], WOOD_DARK, 6)
    drop = drop.warp(lambda x, y, z: (x + 0.7 * max(y, 0) ** 2, y, z))
    drop.faces = [
        face._replace(material=EMBER_GLOWS[(i + i // 6) % 2 if i < 12 else i % 3 == 0])
        for i, face in enumerate(drop.faces)
    ]
    spark = lathe([(0, -0.05), (0.03, 0), (0, 0.05)], GOLD, 4).made_of(EMBER_GLOWS[1])
    return floating(drop + join(spark.at(0.32, 0.14 * i - 0.1).turn(y=120 * i) for i in range(3)))


def heart():
    rings = [
        [(x * size, y * size, z) for x, y in heart_outline(16)]
        for size, z in ((0, 0.14), (0.2, 0.1), (0.3, 0), (0.2, -0.1), (0, -0.14))
    ]
    return floating(loft(rings, RED).made_of(HEART_GLOW))


FILES = {"models/ember.glb": ember, "models/heart.glb": heart}
