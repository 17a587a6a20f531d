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
    "mushrooms": [],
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
    (43.5, 7, 0),
    (71.5, 9.8, 180),
    (27.2, -76.3, -30),
    (25, -71.9, 150),
]
STANDING_STONES = [
    ("pillar", -31.2, 1.4, 10),
    ("pillar_broken", -23.4, 2.2, 50),
    ("pillar_broken", -30.4, -2.8, 0),
    ("arch", 46.6, -46.6, -45),
    ("pillar_broken", 39, -46.4, 0),
    ("pillar_broken", 46, -39.6, 90),
    ("pillar", 83.4, -5.6, 30),
    ("keep", 12, -80, 65),
    ("wall_broken", 20.5, -90, -40),
    ("pillar", 16, -92.4, 0),
    ("wall", 6, -91.5, 28),
    ("pillar_broken", 1.5, -88, 40),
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
    (58, 17, 1.1),
    (61, -14, 1.6),
    (97, 17, 1.4),
    (100, -13, 1.8),
    (52, -62, 1.5),
    (38, -80, 1.2),
    (-11, -70, 1.7),
    (18, -58, 1.1),
]
# What softens the toadstool isle's cliffs: a model, its X and Z, and its size.
PLANTED = [
    ("maple", 74, -0.5, 1),
    ("pine", 82.5, 1.6, 0.8),
    ("bush", 73.4, -4.4, 1.2),
    ("crag", 69.6, -5.4, 1.2),
    ("crag", 71.6, 2.6, 1.1),
    ("crag", 78.6, 4.4, 1),
    ("crag", 85.6, 3.6, 1.3),
    ("crag", 94, 5, 1.2),
    ("mushrooms", 75.4, 13.4, 2),
    ("mushrooms", 84.4, 14, 1.6),
    ("mushrooms", 75.6, 5.4, 1.8),
    ("mushrooms", 81.6, 5.4, 1.4),
]
# Kept free for what the other layers have off the paths: embers, and the platforms.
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
    (46.5, 9.5),
    (68, 7),
    (86, 10),
    (90, 7),
    (89.5, -7),
    (86.5, -11),
    (81.5, -13),
    (77, -10.5),
    (73, -3),
    (69, -3),
    (45, -1),
    (42, -1),
    (40, 2),
    (40, 5),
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
        *(("bastion", (x, 3, z), 50 * i) for i, (x, z) in enumerate(island.BASTIONS)),
        ("jetty", (0, 1.05, 42), 0),
        ("boat", (-2.7, -0.02, 50), 8),
    ]


def spots(spacing, seed):
    """Points of a jittered grid on land, each with a number from 0 to 1 to choose by."""
    for i in range(int(island.WEST / spacing), int((island.WEST + island.SIDE) / spacing)):
        for j in range(int(island.NORTH / spacing), int((island.NORTH + island.SIDE) / spacing)):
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
        if space > 2.2 and 1.05 < slope < 2.4 and chance < 0.6:
            put("crag", x, z, 0.7, 1.15, sink=0.8)
        elif space > 1.2 and -0.6 < y and slope < 2.4 and chance < (0.25 if y < 0.7 else 0.08):
            put("rock", x, z, 0.4, 1.1, sink=0.2 * slope)
        elif space > 0.5 and y > 1.1 and slope < 0.7 and chance > 0.68:
            kind = "mushrooms" if x > 60 and chance > 0.8 else "bush"
            put(kind, x, z, 0.7, 1.3, sink=0.3 * slope)
    for x, z, chance in spots(1.35, 3):
        if chance < 0.6 + 0.5 * noise(x / 4, z / 4, 22) and sum(island.cover(x, z)) < 0.3:
            bed = noise(x / 5, z / 5, 23)
            flower = "poppies" if bed > 0.45 else "asters" if bed < -0.55 else "daisies"
            put(flower if chance < (0.3 if abs(bed) > 0.45 else 0.05) else "grass", x, z, 0.75, 1.2)
    for model, x, z, size in PLANTED:
        put(model, x, z, size, size, sink=0.5 * (model == "crag"))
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
