"""The island's shape, its paths and its named places. The sea is at zero, and north is -Z."""

from collections import namedtuple
from functools import cache
from math import dist, floor, hypot, inf

from maths import lerp, mix, noise, smoothstep
from png import png

SIDE, SAMPLES = 176, 353
WEST, NORTH = -64, -112
FLOOR, RANGE = -4, 20  # The heights of black, and from black to white.

BASTIONS = [(44, -54.5), (41.5, -63.7), (33.8, -69.3)]

# Each is level within its radius, and meets the land around it over the skirt.
Place = namedtuple("Place", "x y z radius skirt")
PLACES = {
    "landing": Place(0, 1, 39, 3.5, 5),
    "meadow": Place(0, 3, 14, 6, 8),
    "hill": Place(-27, 12, 0, 5, 13),
    "ruins": Place(26, 4, 8, 12, 6),
    "crossing": Place(22, 2, -22, 3, 3),
    "islet": Place(43, 3, -43, 5.5, 4),
    "lighthouse": Place(-6, 8, -37, 8, 7),
    "shoulder": Place(75.5, 6, -2.5, 3.5, 3.5),
    "spur": Place(82, 9.5, -0.5, 3, 2.6),
    "summit": Place(81, 15, -4, 3.5, 4),
    "ledge": Place(91.5, 7.5, -1, 3.2, 2.5),
    "grove": Place(80, 2.5, 10, 5, 3),
    "keep": Place(12, 3, -80, 13.5, 5),
    "gate": Place(26.3, 3, -74, 3, 2),
    # Reefs under the bastions, so that the surf breaks on them.
    **{f"reef{i}": Place(x, -0.85, z, 3.4, 3) for i, (x, z) in enumerate(BASTIONS)},
}

# Discs of land, as x, z and radius, that melt together.
LAND = [
    (0, 8, 30),
    (-26, 2, 23),
    (26, 8, 21),
    (0, 30, 13),
    (-6, -33, 15),
    (15, -15, 14),
    (43, -43, 9),
    (83, 2, 16),
    (82, -7, 11),
    (12, -80, 17),
]

PATHS = [
    [(0, 1, 41), (0, 1, 36), (-4, 1.8, 30), (2, 2.7, 23), (0, 3, 18), (0, 3, 14)],
    [
        (0, 3, 14),
        (-6, 3, 16),
        (-15, 3.6, 19),
        (-27, 5, 17),
        (-38, 7, 10),
        (-40, 8.6, -2),
        (-34, 10.4, -10),
        (-26, 11.8, -8),
        (-26, 12, -4),
        (-27, 12, 0),
    ],
    [(0, 3, 14), (6, 3, 13), (11, 3.8, 8), (15, 4, 8), (26, 4, 8)],
    [
        (0, 3, 14),
        (-1, 3, 8),
        (3, 3.2, 0),
        (2, 3.6, -8),
        (-4, 4.8, -16),
        (-2, 6.8, -24),
        (-6, 8, -29),
        (-6, 8, -34),
    ],
    [(2.4, 3.4, -5), (8, 3.2, -9), (15, 2.5, -13), (19, 2, -19), (22, 2, -22)],
    [(30, 4, 8), (37, 4, 8), (41, 2.6, 9), (45, 0.9, 9.5)],
    [(69.5, 0.9, 7), (73, 1.6, 8), (77, 2.5, 10), (80, 2.5, 10)],
]


def rounded(points):
    for _ in range(2):
        cuts = [mix(a, b, share) for a, b in zip(points, points[1:]) for share in (0.25, 0.75)]
        points = [points[0], *cuts, points[-1]]
    return points


SEGMENTS = [pair for path in map(rounded, PATHS) for pair in zip(path, path[1:])]
PATH_REACH = 5


@cache
def segments_near(column, row):
    """Those that may be within reach of a square of 4 m."""
    centre = (column * 4 + 2, row * 4 + 2)
    return [(a, b) for a, b in SEGMENTS if dist(a[::2], centre) < PATH_REACH + 3 + dist(a, b)]


def nearest_path(x, z):
    """The distance to a path, which is only exact within reach, and the path's height there."""
    nearest, heights, weights = inf, 0, 1e-30
    for a, b in segments_near(floor(x / 4), floor(z / 4)):
        dx, dz = b[0] - a[0], b[2] - a[2]
        share = min(max(((x - a[0]) * dx + (z - a[2]) * dz) / (dx * dx + dz * dz), 0), 1)
        distance = hypot(a[0] + dx * share - x, a[2] + dz * share - z)
        # A weighted mean, as the nearest alone would leave steps inside bends.
        weight = hypot(dx, dz) / (1 + distance) ** 6
        heights, weights = heights + lerp(a[1], b[1], share) * weight, weights + weight
        nearest = min(nearest, distance)
    return nearest, heights / weights


def inland(x, z):
    """Roughly the metres from the shore, and negative at sea."""
    depth = -99
    for cx, cz, radius in LAND:
        other = radius - hypot(x - cx, z - cz)
        depth = max(depth, other) + max(4 - abs(depth - other), 0) ** 2 / 16
    return depth + 1.6 * noise(x / 9, z / 9, 1) + 0.5 * noise(x / 3.5, z / 3.5, 2)


def height(x, z):
    shore = inland(x, z)
    y = lerp(FLOOR, 0.9, smoothstep(-13, 4.7, shore))
    y += smoothstep(3, 13, shore) * (
        2.1 + 0.9 * noise(x / 11, z / 11, 3) + 0.25 * noise(x / 4, z / 4, 4)
    )
    crags = 0.17 * noise(x / 4.5, z / 4.5, 5) + 0.06 * noise(x / 1.7, z / 1.7, 6)
    for place in PLACES.values():
        beyond = (hypot(x - place.x, z - place.z) - place.radius) / place.skirt
        if beyond < 2:
            y = lerp(y, place.y, smoothstep(1, 0, beyond * (1 + crags * 1.5)))
    distance, level = nearest_path(x, z)
    return lerp(y, level, smoothstep(PATH_REACH - 0.5, 1.6, distance))


def slope(x, z):
    return hypot(height(x + 0.5, z) - height(x - 0.5, z), height(x, z + 0.5) - height(x, z - 0.5))


def cover(x, z):
    """How much sand, path and rock lie on the grass."""
    ragged = noise(x / 1.3, z / 1.3, 7)
    y = height(x, z)
    sand = smoothstep(1.05, 0.85, y + 0.1 * ragged)
    yards = min(
        hypot(x - PLACES[name].x, z - PLACES[name].z) - radius
        for name, radius in (
            ("meadow", 2),
            ("hill", 2),
            ("ruins", 4),
            ("islet", 2),
            ("lighthouse", 4),
            ("summit", 1),
            ("grove", 1.5),
            ("keep", 7),
            ("gate", 1),
        )
    )
    path = smoothstep(1.45, 0.95, min(nearest_path(x, z)[0], yards) + 0.3 * ragged)
    rock = smoothstep(0.85, 1.05, slope(x, z) + 0.12 * ragged) if y > -1.5 else 0
    return sand, path * (1 - sand), rock


def height_map():
    def pixel(column, row):
        x, z = WEST + SIDE * column / (SAMPLES - 1), NORTH + SIDE * row / (SAMPLES - 1)
        return (round((height(x, z) - FLOOR) / RANGE * 4095) * 16,)  # Steps of 5 mm pack well.

    return png(SAMPLES, SAMPLES, pixel, bits=16)


def paint_map(side=528):
    def pixel(column, row):
        x, z = WEST + SIDE * (column + 0.5) / side, NORTH + SIDE * (row + 0.5) / side
        return [round(share * 15) * 17 for share in cover(x, z)]

    return png(side, side, pixel)


FILES = {"textures/island_heights.png": height_map, "textures/island_paint.png": paint_map}
