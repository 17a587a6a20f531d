"""The lamplighter: one skinned mesh, and its clips. He faces +Z, so his left is +X."""

from math import cos, pi, sin, tau

from gltf import Clip, Node, Pose, glb
from maths import smoothstep
from mesh import Material, ball, box, join, lathe, loft, tube
from palette import (
    BLUSH,
    BRASS,
    CREAM,
    GOLD,
    HAIR,
    INK,
    IRON,
    NAVY,
    RED,
    SKIN,
    TEAL,
    WOOD,
    WOOD_DARK,
)

FLAME = Material("Flame", emissive=(2.6, 1.5, 0.15))
HOOK = (-0.5, 1.12, 0.5)

SKELETON = [
    Node("Hips", place=(0, 0.44, 0)),
    Node("Chest", place=(0, 0.58, 0), parent="Hips"),
    Node("Head", place=(0, 0.86, 0), parent="Chest"),
    Node("Eyes", place=(0, 1.05, 0.2), parent="Head"),
    Node("HatTip", place=(0, 1.38, -0.06), parent="Head"),
    Node("Scarf", place=(0.07, 0.84, -0.17), parent="Chest"),
    Node("ScarfTip", place=(0.07, 0.84, -0.44), parent="Scarf"),
    Node("ArmLeft", place=(0.18, 0.77, 0), parent="Chest"),
    Node("ArmRight", place=(-0.18, 0.77, 0), parent="Chest"),
    Node("Lantern", place=HOOK, parent="ArmRight"),
    Node("ThighLeft", place=(0.1, 0.42, 0), parent="Hips"),
    Node("ShinLeft", place=(0.1, 0.23, 0), parent="ThighLeft"),
    Node("ThighRight", place=(-0.1, 0.42, 0), parent="Hips"),
    Node("ShinRight", place=(-0.1, 0.23, 0), parent="ThighRight"),
]


def head():
    skull = ball(0.235, SKIN, 12, 8).scale(1.06, 0.92, 1).smooth().at(0, 1.04, 0.01)
    nose = ball(0.036, BLUSH, 6, 4).smooth().at(0, 1, 0.24)
    ear = ball(0.05, SKIN, 6, 4).smooth().at(0.245, 1.02, 0)
    cheek = ball(0.042, BLUSH, 6, 4).scale(1, 0.7, 0.3).smooth().turn(15, 38).at(0.142, 0.98, 0.19)
    hair = ball(0.245, HAIR, 9, 5).scale(1.07, 0.84, 0.95).at(0, 1.08, -0.05)
    fringe = join(
        lathe([(0, -0.09), (0.06, 0.02)], HAIR, 4).turn(x=-8).at(0, 1.185, 0.205).turn(y=a)
        for a in (-48, -18, 12, 44)
    )
    eye = (
        (
            ball(0.034, INK, 8, 4).scale(0.9, 1.4, 0.5)
            + ball(0.012, CREAM, 4, 3).at(0.008, 0.02, 0.012)
        )
        .smooth()
        .turn(y=22)
        .at(0.09, 1.05, 0.222)
    )
    side = ear + cheek
    return (skull + nose + side + side.mirrored() + hair + fringe).bind("Head") + (
        eye + eye.mirrored()
    ).bind("Eyes")


def hat():
    brim = lathe([(0.2, 0), (0.38, -0.025), (0.385, 0), (0.22, 0.05)], NAVY, 10)
    band = lathe([(0.235, 0.04), (0.208, 0.115)], BRASS, 10, caps=False)
    crown = tube(
        [(0, 0.04, 0), (0, 0.2, 0), (0, 0.32, -0.05), (0, 0.39, -0.16), (0, 0.36, -0.29)],
        [0.22, 0.16, 0.105, 0.055, 0.015],
        NAVY,
        10,
    ).fade(TEAL, 0.1, 0.7)
    bell = ball(0.04, GOLD, 6, 4).at(0, 0.34, -0.31)
    shape = (brim + band + crown + bell).turn(x=-12).at(0, 1.18, -0.01)
    return shape.bind_along(1, ("Head", 1.3), ("HatTip", 1.48))


def coat():
    cloth = lathe([(0.265, 0.36), (0.2, 0.55), (0.19, 0.72), (0.12, 0.85)], TEAL, 10)
    hem = lathe([(0.275, 0.33), (0.262, 0.385)], CREAM, 10)
    belt = lathe([(0.218, 0.52), (0.208, 0.58)], WOOD_DARK, 10)
    buckle = box(0.08, 0.075, 0.03, BRASS).at(0, 0.512, 0.205)
    buttons = join(ball(0.018, BRASS, 5, 3).at(0, y, 0.19) for y in (0.63, 0.7))
    satchel = box(0.22, 0.17, 0.1, WOOD, 0.02) + box(0.23, 0.07, 0.11, WOOD_DARK, 0.015).at(y=0.11)
    shape = cloth + hem + belt + buckle + buttons + satchel.at(-0.03, 0.46, -0.24)
    return shape.scale(1, 1, 0.9).bind_along(1, ("Hips", 0.45), ("Chest", 0.68))


def scarf():
    collar = lathe([(0.14, 0.77), (0.2, 0.8), (0.205, 0.86), (0.15, 0.9)], RED, 10).bind("Chest")

    def length(start, end, color):
        def ring(z):
            half = 0.04 + 0.09 * -z
            return [
                (0.07 + x, 0.84 + y, z)
                for x, y in ((-half, 0.015), (half, 0.015), (half, -0.015), (-half, -0.015))
            ]

        return loft([ring(start), ring(end)], color)

    cuts = (-0.15, -0.28, -0.41, -0.54, -0.59, -0.67)
    tail = join(map(length, cuts, cuts[1:], (RED, RED, RED, CREAM, RED)))
    return collar + tail.bind_along(2, ("ScarfTip", -0.54), ("Scarf", -0.34))


def arm():
    sleeve = tube(
        [(0.16, 0.79, 0), (0.26, 0.66, 0), (0.3, 0.58, 0.05)], [0.06, 0.065, 0.07], TEAL, 6
    )
    return sleeve + ball(0.062, SKIN, 6, 4).smooth().at(0.315, 0.54, 0.08)


def leg(side, x):
    trousers = lathe([(0.055, 0.15), (0.062, 0.25), (0.075, 0.42)], NAVY, 6)
    boot = lathe([(0.065, 0.05), (0.08, 0.19)], WOOD_DARK, 6) + box(
        0.14, 0.1, 0.23, WOOD_DARK, 0.025
    ).at(z=0.04)
    return (trousers + boot).at(x).bind_along(1, ("Shin" + side, 0.19), ("Thigh" + side, 0.3))


def lantern():
    pole = tube(
        [(-0.27, 0.34, 0.01), (-0.46, 1.14, 0.29), (-0.485, 1.24, 0.38), (-0.5, 1.22, 0.47), HOOK],
        [0.018, 0.018, 0.017, 0.015, 0.012],
        WOOD,
    )
    glass = lathe([(0.055, -0.22), (0.078, -0.09)], GOLD, 6).made_of(FLAME)
    frame = (
        lathe([(0.1, -0.09), (0.03, -0.03), (0.012, 0)], IRON, 6)
        + lathe([(0.04, -0.255), (0.07, -0.22)], IRON, 6)
        + tube([(0, -0.22, 0.058), (0, -0.09, 0.08)], [0.008] * 2, IRON, 3).turn(y=30).around(6)
    )
    return pole.bind("ArmRight") + (glass + frame).at(*HOOK).bind("Lantern")


def pose(
    rise=0,
    stretch=1,
    lean=0,
    twist=0,
    nod=0,
    look=0,
    left_arm=(0, 0),
    right_arm=(0, 0),
    left_leg=(0, 0),
    right_leg=(0, 0),
    scarf=(0, 0),
    sway=0,
    hat=0,
    swing=0,
    eyes=1,
):
    """Angles are in degrees. An arm is (forward, outward), a leg (forward, bend of the knee), and
    the scarf (lift, curl), where it is level at zero."""
    girth = stretch**-0.5
    return {
        "Hips": Pose((lean / 2, -twist / 2, 0), (0, rise, 0), (girth, stretch, girth)),
        "Chest": Pose((lean / 2, twist, 0)),
        "Head": Pose((nod - lean * 0.7, look - twist / 2, 0)),
        "Eyes": Pose(scale=(1, eyes, 1)),
        "HatTip": Pose((hat, 0, sway / 2)),
        "Scarf": Pose((scarf[0], sway, 0)),
        "ScarfTip": Pose((scarf[1], sway, 0)),
        "ArmLeft": Pose((-left_arm[0], 0, left_arm[1])),
        "ArmRight": Pose((-right_arm[0], -right_arm[1], 0)),  # Raised, the pole would hit him.
        "Lantern": Pose((right_arm[0] - lean + swing, 0, 0)),  # So that it hangs.
        "ThighLeft": Pose((-left_leg[0], 0, 0)),
        "ShinLeft": Pose((left_leg[1], 0, 0)),
        "ThighRight": Pose((-right_leg[0], 0, 0)),
        "ShinRight": Pose((right_leg[1], 0, 0)),
    }


def idle(t):
    breath, slow = sin(2 * tau * t), sin(tau * t)
    return pose(
        stretch=1 + 0.015 * breath,
        nod=2 * breath,
        look=14 * slow,
        hat=5 * breath,
        left_arm=(0, 3 * breath),
        right_arm=(2 * breath, 0),
        scarf=(-52 + 4 * breath, -22),
        sway=8 * slow,
        swing=7 * cos(2 * tau * t),
        eyes=0.1 if abs(t - 0.5) < 0.03 else 1,
    )


def run(t):
    stride, knee, bounce = sin(tau * t), cos(tau * t), sin(2 * tau * t)
    return pose(
        rise=0.025 - 0.035 * cos(2 * tau * t - 0.8),
        lean=16,
        twist=12 * stride,
        left_leg=(12 + 55 * stride, 42 + 38 * knee),
        right_leg=(12 - 55 * stride, 42 - 38 * knee),
        left_arm=(-60 * stride, 10),
        right_arm=(14 + 12 * stride, 4),
        hat=-12 + 12 * bounce,
        scarf=(-14 + 12 * bounce, -28 * cos(2 * tau * t)),
        sway=10 * stride,
        swing=22 + 12 * bounce,
    )


def jump(t):
    tuck = smoothstep(0, 0.7, t)
    return pose(
        stretch=1 + 0.16 * (1 - tuck),
        lean=6 * tuck,
        nod=-10,
        hat=-25 * (1 - t),
        left_leg=(65 * tuck, 80 * tuck),
        right_leg=(-28 * tuck, 35 * tuck),
        left_arm=(20, 40 + 65 * tuck),
        right_arm=(10, 14 * tuck),
        scarf=(-50 + 20 * t, -15),
    )


def fall(t):
    flap = sin(tau * t)
    return pose(
        lean=6,
        nod=12,
        hat=22 + 6 * flap,
        left_leg=(22 + 16 * flap, 30),
        right_leg=(-4 - 16 * flap, 30),
        left_arm=(14 * flap, 100),
        right_arm=(0, 28 + 4 * flap),
        scarf=(25 + 10 * flap, 25 * cos(tau * t)),
        swing=10 * flap,
    )


def hurt(t):
    blow = smoothstep(0, 0.15, t) * smoothstep(1, 0.45, t)
    return pose(
        stretch=1 - 0.12 * blow,
        lean=-32 * blow,
        nod=-30 * blow,
        look=20 * blow * sin(2 * tau * t),
        left_leg=(50 * blow, 20 * blow),
        right_leg=(25 * blow, 0),
        left_arm=(70 * blow, 30 * blow),
        right_arm=(10 * blow, 25 * blow),
        hat=35 * blow,
        scarf=(-52 + 90 * blow, -22),
        swing=-45 * blow,
        eyes=1 - 0.9 * blow,
    )


def cheer(t):
    hop = sin(pi * t)
    return pose(
        rise=0.3 * hop - 0.05,
        stretch=0.88 + 0.2 * hop,
        nod=-16 * hop,
        hat=20 * cos(tau * t),
        left_leg=(25 * hop, 65 * hop),
        right_leg=(-5 * hop, 55 * hop),
        eyes=0.35,
        left_arm=(15, 60 + 35 * hop),
        right_arm=(20 * hop, 22 * hop),
        scarf=(-25 - 30 * sin(tau * t), -20),
        swing=20 * sin(tau * t),
    )


def hero():
    body = (
        head()
        + hat()
        + coat()
        + scarf()
        + lantern()
        + leg("Left", 0.1)
        + leg("Right", -0.1)
        + arm().bind("ArmLeft")
        + arm().mirrored().bind("ArmRight")
    )
    lengths = {idle: 3, run: 0.5, jump: 0.35, fall: 0.5, hurt: 0.5, cheer: 0.6}
    return glb(
        *SKELETON,
        Node("Body", body),
        clips=[Clip(clip.__name__, seconds, clip) for clip, seconds in lengths.items()]
    )


FILES = {"models/hero.glb": hero}
