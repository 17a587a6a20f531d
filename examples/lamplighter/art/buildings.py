"""The beacon, the lighthouse, the platform and the jetty."""

from gltf import Node, glb
from maths import scramble
from mesh import Material, ball, boulder, box, join, lathe, tube
from palette import (
    BRASS,
    CREAM,
    FLAME,
    GOLD,
    INK,
    IRON,
    MOSS,
    RED,
    ROCK,
    ROCK_LIGHT,
    SAND,
    STONE,
    STONE_DARK,
    TEAL,
    WOOD,
    WOOD_DARK,
)

COALS = Material("Coals", emissive=(1.8, 0.35, 0.01))
LAMP = Material("Lamp", emissive=(9, 6.5, 1.5))
WINDOW = Material("Window", emissive=(1.7, 0.9, 0.15))
RUNE = Material("Rune", emissive=(0.3, 1.8, 1.7))


def beacon():
    plinth = (
        lathe(
            [
                (0.9, -0.3),
                (0.9, 0.16),
                (0.84, 0.22),
                (0.66, 0.22),
                (0.62, 0.4),
                (0.42, 0.46),
                (0.34, 0.98),
                (0.46, 1.06),
            ],
            STONE,
        )
        .mottle(0.2)
        .fade(MOSS, 0.3, -0.4)
    )
    bowl = lathe([(0.3, 1.06), (0.62, 1.22), (0.76, 1.48), (0.66, 1.48), (0.5, 1.38)], IRON)
    rim = lathe(
        [(0.75, 1.42), (0.81, 1.45), (0.81, 1.52), (0.67, 1.52), (0.66, 1.46)], BRASS, caps=False
    )
    prongs = tube([(0, 1.15, 0.55), (0, 1.5, 0.84), (0, 1.85, 0.76)], [0.05, 0.055, 0], IRON, 4)
    logs = tube([(0, 1.4, 0.52), (0.06, 1.8, 0.05)], [0.09, 0.07], WOOD_DARK).around(5)
    mark = (
        lathe([(0, -0.14), (0.09, 0), (0, 0.18)], BRASS, 4)
        .turn(y=45)
        .scale(1, 1, 0.5)
        .at(0, 0.7, 0.36)
    )
    coals = join(
        boulder(0.17, FLAME, i, fine=False).at(0.4 * (i > 0), 1.52).turn(y=51 * i) for i in range(8)
    )
    return glb(
        Node("Brazier", plinth + bowl + rim + prongs.turn(y=45).around(4) + logs + mark.around(4)),
        Node("Coals", (coals + mark.scale(1.06, 1, 1.06).around(4)).made_of(COALS)),
    )


def arched(width, height, color):
    """A slab with a round top, which faces +Z."""
    top = lathe([(width / 2, -0.149), (width / 2, 0.149)], color, 10).turn(x=90)
    return box(width * 0.96, height - width / 2, 0.3, color) + top.at(y=height - width / 2)


def lighthouse():
    def radius(y):
        return 2.55 - 0.085 * y

    base = lathe([(2.85, -0.6), (2.8, 0.7), (2.5, 0.95)], STONE_DARK, 12).mottle(0.25)
    stripes = join(
        lathe([(radius(y), y), (radius(y + 1.9), y + 1.9)], (CREAM, RED)[i % 2], 12, False)
        for i, y in enumerate(0.9 + 1.9 * i for i in range(5))
    ).mottle(0.06)
    gallery = lathe([(1.66, 10.3), (2.4, 10.85), (2.4, 11.05)], STONE, 12)
    railing = box(0.07, 0.8, 0.07, IRON).at(0, 11.05, 2.25).turn(y=15).around(12) + lathe(
        [(2.2, 11.8), (2.32, 11.8), (2.32, 11.88), (2.2, 11.88), (2.2, 11.8)], IRON, 12, False
    )
    room = (
        lathe([(1.35, 11.05), (1.35, 11.5), (0.4, 11.5), (0.3, 11.8)], IRON)
        + box(0.1, 1.7, 0.1, IRON).at(0, 11.5, 1.28).turn(y=22.5).around(8)
        + ball(0.55, STONE_DARK).at(y=12.2)
    )
    roof = (
        lathe([(1.4, 13.1), (1.8, 13.15), (0.9, 13.9), (0.12, 14.9)], RED).mottle(0.12)
        + ball(0.22, BRASS).at(y=15)
        + lathe([(0.05, 15.1), (0, 15.9)], BRASS, 4)
    )
    door = (
        arched(1.7, 2.5, STONE).scale(1, 1, 3).at(z=2.42)
        + arched(1.2, 2.2, TEAL).at(z=2.76)
        + ball(0.06, BRASS, 5, 3).at(0.35, 1, 2.95)
        + box(2, 0.32, 0.9, STONE, 0.05).at(0, -0.2, 3.1)
    )
    window = arched(0.75, 1.15, STONE) + arched(0.48, 0.88, INK).made_of(WINDOW).at(0, 0.13, 0.03)
    windows = join(
        window.turn(x=-5).at(0, y, radius(y) * 0.966 - 0.06).turn(y=turn)
        for y, turn in ((5, 0), (8.9, 0), (3.2, 90), (7, -90), (7, 120), (5, 180))
    )
    tower = base + stripes + gallery + railing + room + roof + door + windows
    # The beam is drawn with beam.material, which takes its strength from these colours.
    beam = lathe([(0.4, 0.6), (1.3, 10), (4.2, 42)], (1, 1, 1), 12, False).fade((0, 0, 0), -20, 42)
    beam = beam.smooth().turn(x=90).around(2)
    return glb(
        Node("Tower", tower),
        Node("Lamp", ball(0.8, GOLD).made_of(LAMP), (0, 12.2, 0)),
        Node("Beams", beam, (0, 12.2, 0), "Lamp"),
    )


def platform():
    slabs = join(
        box(0.99, 0.22, 0.99, STONE, 0.04)
        .mottle(0.05)
        .at(x, -0.22, z)
        .tint(lambda *_: (STONE_DARK, 0.6 * scramble(x, z)))
        for x in (-1, 0, 1)
        for z in (-1, 0, 1)
    )
    bed = box(2.9, 0.3, 2.9, STONE_DARK, 0.04).at(y=-0.5)
    root = (
        lathe([(0, -1.5), (0.8, -1.05), (1.45, -0.45)], ROCK, 7)
        .roughen(0.1)
        .fade(ROCK_LIGHT, -1.5, 0)
    )
    runes = join(box(0.3, 0.08, 0.04, TEAL).at(x, -0.39, 1.45) for x in (-0.9, 0, 0.9)).around(4)
    crystal = lathe([(0, -1.85), (0.2, -1.45), (0.1, -1.2)], TEAL, 5)
    return glb(Node("Platform", slabs + bed + root.mottle(0.25) + (runes + crystal).made_of(RUNE)))


def jetty():
    planks = join(
        box(2.5 + 0.25 * scramble(i, 1), 0.1, 0.46, WOOD)
        .tint(lambda *_: (WOOD_DARK, 0.55 * scramble(i, 2)))
        .turn(y=3 * scramble(i, 3) - 1.5)
        .at(0, -0.1, 0.25 + i / 2)
        for i in range(24)
    )
    post = lathe([(0.16, -5), (0.15, 0.55), (0.1, 0.62)], WOOD_DARK, 6) + lathe(
        [(0.18, 0.22), (0.18, 0.36)], SAND, 6
    )
    side = join(post.at(1.3, 0, z) for z in (1, 4.5, 8, 11.6)) + box(0.16, 0.22, 12, WOOD_DARK).at(
        1, -0.32, 6
    )
    return glb(Node("Jetty", planks + side + side.mirrored()))


def boat():
    shell = lathe([(0.35, -0.25), (0.68, 0.05), (0.78, 0.36)], CREAM, 12)
    shell.faces.pop()  # The lid.
    inside = lathe([(0.78, 0.36), (0.81, 0.46), (0.68, 0.46)], RED, 12, False)
    inside += lathe([(0.68, 0.46), (0.58, 0.12), (0, 0.12)], WOOD, 12, False).mottle(0.3)
    hull = (shell + inside).warp(
        lambda x, y, z: (x * (1 - 0.9 * max(z, 0) ** 2), y + 0.3 * z * z, z * 2.3)
    )
    seats = join(box(1.2, 0.05, 0.3, WOOD_DARK).at(0, 0.32, z) for z in (-0.7, 0.3))
    return glb(Node("Boat", hull + seats))


def lamp_post():
    post = box(0.14, 2.6, 0.14, WOOD_DARK).at(y=-0.3) + box(0.09, 0.09, 0.75, WOOD_DARK).at(
        0, 2.08, 0.25
    )
    lantern = (
        lathe([(0.09, 1.62), (0.13, 1.88)], GOLD, 4).made_of(WINDOW)
        + lathe([(0.19, 1.88), (0.02, 2.02), (0.02, 2.1)], IRON, 4)
        + lathe([(0.07, 1.56), (0.12, 1.62)], IRON, 4)
    )
    return glb(Node("Post", post + lantern.at(z=0.5)))


FILES = {
    f"models/{make.__name__}.glb": make
    for make in (beacon, lighthouse, platform, jetty, boat, lamp_post)
}
