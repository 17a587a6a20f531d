"""The gloomling: a hopping lump of dusk, in rigid parts."""

from math import cos, pi, sin, tau

from gltf import Clip, Node, Pose, glb
from maths import smoothstep
from mesh import Material, ball, join, lathe, tube
from palette import CREAM, GLOOM, GLOOM_LIGHT, INK, LILAC

HIDE = Material("Hide", emissive=(0.012, 0.004, 0.035))
GLARE = Material("Glare", emissive=(1.2, 3.2, 3.6))


def body():
    lump = (
        lathe(
            [(0.2, 0.07), (0.39, 0.16), (0.45, 0.33), (0.4, 0.53), (0.26, 0.69), (0, 0.76)],
            GLOOM,
            10,
        )
        .fade(GLOOM_LIGHT, 0.1, 0.8)
        .mottle(0.2)
    )
    horn = tube(
        [(0.2, 0.62, 0.05), (0.33, 0.78, 0.03), (0.31, 0.96, -0.03)], [0.1, 0.065, 0], GLOOM_LIGHT
    ).fade(LILAC, 0.7, 0.95)
    spines = join(
        lathe([(0.08, 0), (0, 0.17)], LILAC, 4).at(y=0.38).turn(x=-lean).at(y=0.34)
        for lean in (25, 55, 85)
    )
    tail = tube([(0, 0.2, -0.35), (0, 0.17, -0.56), (0, 0.34, -0.7)], [0.1, 0.06, 0], GLOOM_LIGHT)
    mouth = ball(0.14, INK, 8, 4).scale(1, 0.36, 0.3).at(0, 0.28, 0.405)
    fang = lathe([(0, -0.075), (0.028, 0)], CREAM, 4).at(0.065, 0.315, 0.44)
    return (lump + horn + horn.mirrored() + spines + tail + mouth + fang + fang.mirrored()).made_of(
        HIDE
    )


def eyes():
    # The top of each is cut to a frown.
    eye = (
        ball(0.09, CREAM, 8, 6)
        .scale(1, 1, 0.45)
        .warp(lambda x, y, z: (x, min(y, 0.035 + 0.5 * x), z))
    )
    eye = eye.turn(-14, 24).at(0.16, 0, 0)
    return (eye + eye.mirrored()).made_of(GLARE)


def pose(rise=0, stretch=1, lean=0, roll=0, look=0, stride=0, size=1, eyes=1):
    girth = size * min(stretch**-0.5, 1.7)
    return {
        "Root": Pose(scale=(girth, size * stretch, girth)),
        "Body": Pose((lean, look, roll), (0, rise, 0)),
        "Eyes": Pose(scale=(1, eyes, 1)),
        "FootLeft": Pose((-25 * stride, 0, 0), (0, rise * 0.7, 0.15 * stride)),
        "FootRight": Pose((25 * stride, 0, 0), (0, rise * 0.7, -0.15 * stride)),
    }


def idle(t):
    return pose(
        stretch=1 + 0.05 * sin(2 * tau * t),
        look=20 * sin(tau * t),
        eyes=0.1 if abs(t - 0.5) < 0.03 else 1,
    )


def walk(t):
    return pose(
        rise=0.05 * abs(cos(tau * t)),
        stretch=1 + 0.05 * cos(2 * tau * t),
        roll=9 * sin(tau * t),
        stride=sin(tau * t),
    )


def chase(t):
    return pose(
        rise=0.13 * abs(cos(tau * t)),
        stretch=1 + 0.12 * cos(2 * tau * t),
        lean=14,
        roll=6 * sin(tau * t),
        stride=1.4 * sin(tau * t),
        eyes=1.35,
    )


def squash(t):
    return pose(
        stretch=1 - 0.78 * smoothstep(0, 0.2, t) + 0.12 * sin(pi * t) ** 8,
        size=1 - 0.999 * smoothstep(0.6, 1, t),
    )


def gloomling():
    foot = ball(0.12, GLOOM, 6, 4).scale(1, 0.6, 1.4).made_of(HIDE)
    lengths = {idle: 2.4, walk: 0.7, chase: 0.42, squash: 0.4}
    return glb(
        Node("Root"),
        Node("Body", body(), parent="Root"),
        Node("Eyes", eyes(), (0, 0.48, 0.365), "Body"),
        Node("FootLeft", foot, (0.21, 0.07, 0.12), "Root"),
        Node("FootRight", foot, (-0.21, 0.07, 0.12), "Root"),
        clips=[Clip(clip.__name__, seconds, clip) for clip, seconds in lengths.items()],
    )


FILES = {"models/gloomling.glb": gloomling}
