"""Writes the level's dressing: the ruins and the jetty where they are put, and the rest scattered."""

from collections import defaultdict
from math import hypot

import island
from maths import lerp, noise, quaternion, scramble

MESH = ["int vela:collider:type = 0"]
TRUNK = [
    "int vela:collider:type = 3",
    "float vela:collider:radius = 0.28",
    "float vela:collider:height = 6",
]
POST = [
    "int vela:collider:type = 3",
    "float vela:collider:radius = 0.1",
    "float vela:collider:height = 4.6",
]
PLANT = [
    "bool vela:visibility:casts_no_shadow = 1",
    'over "Body"',
    "{",
    "    asset vela:mesh:material = @../textures/plants.material@",
    "}",
]

# What each scattered model's prototype says.
OPINIONS = {
    "oak": TRUNK,
    "maple": TRUNK,
    "pine": TRUNK,
    "bush": [],
    "rock": MESH,
    "crag": MESH,
    "grass": PLANT,
    "daisies": PLANT,
    "poppies": PLANT,
    "asters": PLANT,
}

# Models with their X, Z and turn, about the middle of the ruins.
RUINS = [
    ("dais", 0, 0, 0),
    ("steps", -4, 0, -90),
    ("arch", -10, 0, 90),
    ("arch", 10, 0, 90),
    ("wall", -9.7, -4.2, 82),
    ("wall", -9.7, 4.2, 98),
    ("wall_broken", -7.8, 7.6, 140),
    ("wall_broken", -7.8, -7.6, 40),
    ("wall", -2.5, -9.6, 6),
    ("wall", 1.6, -9.7, -3),
    ("wall_broken", 6.8, -7.8, -40),
    ("wall_broken", 9.6, -4.3, 100),
    ("wall", 8.6, 5.4, 62),
    ("wall_broken", 2, 9.7, 8),
    ("pillar", -2.5, 8.6, 0),
    ("pillar", 5.6, 7, 20),
    ("pillar_broken", -5.2, 7, 0),
    ("pillar", -5.3, -7, 10),
    ("pillar_broken", 4.2, -7.6, 70),
]
LAMP_POSTS = [
    (2.2, 40.5, -90),
    (-2.2, 40.5, 90),
    (-3.2, 18.4, 140),
    (3.6, 9.6, -50),
    (-28, 19, 180),
    (-3.8, -29.5, -90),
    (-8.4, -29, 90),
    (19.4, -24, 45),
    (23.8, -20.2, -135),
]
STANDING_STONES = [
    ("pillar", -31.2, 1.4, 10),
    ("pillar_broken", -23.4, 2.2, 50),
    ("pillar_broken", -30.4, -2.8, 0),
    ("arch", 46.6, -46.6, -45),
    ("pillar_broken", 39, -46.4, 0),
    ("pillar_broken", 46, -39.6, 90),
]
SEA_STACKS = [
    (-13, 48, 1.3),
    (-17, 45, 0.8),
    (17, 43, 1),
    (38, -22, 1.4),
    (24, -42, 1.7),
    (52, -33, 1.2),
    (-23, -47, 2),
    (-28, -42, 1.2),
    (8, -52, 1.5),
    (-53, 16, 1.6),
    (52, 20, 1.3),
    (-36, 32, 1.1),
]
# Kept free for what levels/gameplay.usda has off the paths: embers, and the platforms.
CLEARINGS = [
    (9, 36),
    (12, 30),
    (-10, 36),
    (-13, 29),
    (-12, -12),
    (14, 22),
    (25, -25),
    (26.5, -26.5),
    (34, -38),
    (36, -36),
    (38, -34),
    (37.5, -37.5),
]


def built():
    """Each is a model, a position and a turn."""
    ruins = island.PLACES["ruins"]
    grounded = (
        [(model, ruins.x + x, ruins.z + z, turn) for model, x, z, turn in RUINS]
        + [("lamp_post", *post) for post in LAMP_POSTS]
        + STANDING_STONES
    )
    return [(model, (x, island.height(x, z) - 0.02, z), turn) for model, x, z, turn in grounded] + [
        ("jetty", (0, 1.05, 42), 0),
        ("boat", (-2.7, -0.02, 50), 8),
    ]


def spots(spacing, seed):
    """Points of a jittered grid on land, each with a number from 0 to 1 to choose by."""
    reach = int(54 / spacing)
    for i in range(-reach, reach + 1):
        for j in range(-reach, reach + 1):
            x, z = (
                (k + 0.8 * scramble(seed, i, j, axis)) * spacing for axis, k in enumerate((i, j))
            )
            if island.inland(x, z) > -2:
                yield x, z, scramble(seed, i, j, 2)


def room(x, z):
    """The metres to the nearest path or place, where the game needs space."""
    places = (hypot(x - place.x, z - place.z) - place.radius for place in island.PLACES.values())
    clearings = (hypot(x - cx, z - cz) - 1 for cx, cz in CLEARINGS)
    return min(island.nearest_path(x, z)[0] - 1.5, *places, *clearings)


def scattered():
    """For each model, its copies' positions and sizes."""
    copies = defaultdict(list)

    def put(model, x, z, least, most, sink=0):
        size = lerp(least, most, scramble(round(x * 100), round(z * 100)))
        copies[model].append(((x, island.height(x, z) - sink, z), size))

    for x, z, chance in spots(4.4, 1):
        y, woods = island.height(x, z), noise(x / 13, z / 13, 20)
        if abs(x + 6 * (55 - z) / 94) < 4.5:
            continue  # It would hide the lighthouse from the jetty.
        if (
            room(x, z) > 1.8
            and y > 1.2
            and island.slope(x, z) < 0.85
            and chance < 0.72 + 0.5 * woods
        ):
            kind = (
                "pine" if y > 4.4 or z < -9 else "maple" if noise(x / 7, z / 7, 21) > 0 else "oak"
            )
            put(kind, x, z, 0.85, 1.3)
    for x, z, chance in spots(3.3, 2):
        y, slope, space = island.height(x, z), island.slope(x, z), room(x, z)
        if space > 2.2 and slope > 1.05 and chance < 0.6:
            put("crag", x, z, 0.7, 1.15, sink=0.8)
        elif space > 1.2 and -0.6 < y and chance < (0.25 if y < 0.7 else 0.08):
            put("rock", x, z, 0.4, 1.1, sink=0.2 * slope)
        elif space > 0.5 and y > 1.1 and slope < 0.7 and chance > 0.68:
            put("bush", x, z, 0.7, 1.3, sink=0.3 * slope)
    for x, z, chance in spots(1.35, 3):
        if chance < 0.6 + 0.5 * noise(x / 4, z / 4, 22) and sum(island.cover(x, z)) < 0.3:
            bed = noise(x / 5, z / 5, 23)
            flower = "poppies" if bed > 0.45 else "asters" if bed < -0.55 else "daisies"
            put(flower if chance < (0.3 if abs(bed) > 0.45 else 0.05) else "grass", x, z, 0.75, 1.2)
    copies["crag"] += [((x, -0.4, z), size) for x, z, size in SEA_STACKS]
    return copies


def numbers(values):
    return "(" + ", ".join(f"{round(value, 2) + 0.0:g}" for value in values) + ")"


def prim(head, lines):
    return [head, "{", *("    " + line for line in lines), "}"]


def reference(name, model, lines):
    return prim(f'def "{name}" (prepend references = @../models/{model}.glb@)', lines)


def array(head, items):
    rows = (", ".join(items[i : i + 4]) + "," for i in range(0, len(items), 4))
    return [head + " = [", *("    " + row for row in rows), "]"]


def instancer(model, copies):
    def turn(i):
        _, y, _, w = quaternion(y=137.5 * i)
        return f"({w:.3f}, 0, {y:.3f}, 0)"

    name = model.title()
    return prim(
        f'def PointInstancer "{name}"',
        [
            f"rel prototypes = </Island/Dressing/{name}/Prototype>",
            f"int[] protoIndices = [{', '.join('0' * len(copies))}]",
            *array("point3f[] positions", [numbers(position) for position, _ in copies]),
            *array("quath[] orientations", [turn(i) for i in range(len(copies))]),
            *array("float3[] scales", [numbers([size] * 3) for _, size in copies]),
            *reference("Prototype", model, OPINIONS[model]),
        ],
    )


def layer():
    lines = []
    for i, (model, position, turn) in enumerate(built()):
        lines += reference(
            f"{model.title().replace('_', '')}{i}",
            model,
            [
                f"double3 xformOp:translate = {numbers(position)}",
                f"float xformOp:rotateY = {turn}",
                'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateY"]',
                *(POST if model == "lamp_post" else MESH),
            ],
        )
    for model, copies in sorted(scattered().items()):
        lines += instancer(model, copies)
    head = [
        "#usda 1.0",
        "(",
        '    doc = "Written by art/dressing.py. Override it in a stronger layer."',
        '    defaultPrim = "Island"',
        "    metersPerUnit = 1",
        '    upAxis = "Y"',
        ")",
        "",
    ]
    return "\n".join(
        head + prim('over "Island"', prim('def Xform "Dressing"', lines)) + [""]
    ).encode()


FILES = {"levels/dressing.usda": layer}
