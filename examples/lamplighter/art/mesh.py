"""Low-poly shapes: lists of coloured faces that are placed, painted and added together."""

from collections import namedtuple
from math import cos, pi, sin, tau

from maths import add, cross, mix, quaternion, rotate, scaled, scramble, smoothstep, subtract, unit

Material = namedtuple(
    "Material", "name emissive roughness double_sided", defaults=((0, 0, 0), 1, False)
)
MATTE = Material("Matte")
THIN = Material("Thin", double_sided=True)

# Faces are convex and wind anticlockwise. The weights are pairs of a joint's name and its share.
Corner = namedtuple("Corner", "point color weights", defaults=((),))
Face = namedtuple("Face", "corners material smooth", defaults=(MATTE, False))


def normal_of(face):
    points = [corner.point for corner in face.corners]
    total = (0, 0, 0)
    for b, c in zip(points[1:], points[2:]):
        total = add(total, cross(subtract(b, points[0]), subtract(c, points[0])))
    return unit(total)


class Shape:
    """Methods return a new shape, so one can be used many times."""

    def __init__(self, faces=()):
        self.faces = list(faces)

    def __add__(self, other):
        return Shape(self.faces + other.faces)

    def change(self, change_corner):
        return Shape(f._replace(corners=[change_corner(c) for c in f.corners]) for f in self.faces)

    def warp(self, move):
        return self.change(lambda c: c._replace(point=move(*c.point)))

    def at(self, x=0, y=0, z=0):
        return self.warp(lambda *point: add(point, (x, y, z)))

    def turn(self, x=0, y=0, z=0):
        rotation = quaternion(x, y, z)
        return self.warp(lambda *point: rotate(rotation, point))

    def scale(self, x, y=None, z=None):
        y, z = (x, x) if y is None else (y, z)
        return self.warp(lambda a, b, c: (a * x, b * y, c * z))

    def mirrored(self):
        """Its reflection in X."""
        return Shape(f._replace(corners=f.corners[::-1]) for f in self.scale(-1, 1, 1).faces)

    def around(self, count):
        """Copies, evenly spaced about Y."""
        return join(self.turn(y=360 * i / count) for i in range(count))

    def roughen(self, amount, seed=0):
        """Moves each point by up to the amount. Faces that met still meet."""

        def move(*point):
            key = [round(x * 997) for x in point]
            return tuple(
                x + amount * (2 * scramble(seed, i, *key) - 1) for i, x in enumerate(point)
            )

        return self.warp(move)

    def fade(self, color, start, end):
        """Blends towards a colour, from none at one height to all at another."""
        return self.change(
            lambda c: c._replace(color=mix(c.color, color, smoothstep(start, end, c.point[1])))
        )

    def tint(self, tint_of):
        """Blends each face with the colour, and by the share, that tint_of(number, face) gives."""

        def tinted(number, face):
            color, share = tint_of(number, face)
            return face._replace(
                corners=[c._replace(color=mix(c.color, color, share)) for c in face.corners]
            )

        return Shape(tinted(*each) for each in enumerate(self.faces))

    def mottle(self, amount=0.15, seed=0):
        return self.tint(lambda number, _: ((0, 0, 0), amount * scramble(seed, number)))

    def topped(self, color, share=1):
        """Colours what faces the sky, as moss would."""
        return self.tint(lambda _, face: (color, share * smoothstep(0.5, 0.95, normal_of(face)[1])))

    def made_of(self, material):
        return Shape(f._replace(material=material) for f in self.faces)

    def smooth(self):
        return Shape(f._replace(smooth=True) for f in self.faces)

    def bind(self, joint):
        return self.change(lambda c: c._replace(weights=((joint, 1),)))

    def bind_along(self, axis, *stops):
        """Shares each point between the two nearest stops, which are (joint, place) and ascend."""

        def bound(corner):
            place = corner.point[axis]
            last = next((i for i in range(1, len(stops)) if place < stops[i][1]), len(stops) - 1)
            (first, start), (second, end) = stops[last - 1], stops[last]
            share = smoothstep(start, end, place)
            return corner._replace(weights=((first, 1 - share), (second, share)))

        return self.change(bound)


def join(shapes):
    return Shape(face for shape in shapes for face in shape.faces)


def polygon(points, color):
    distinct = dict.fromkeys(tuple(round(x, 6) + 0.0 for x in point) for point in points)
    return Shape([Face([Corner(p, color) for p in distinct])] if len(distinct) > 2 else [])


def loft(rings, color, caps=True):
    """A skin over rings of equally many points, each anticlockwise as seen from the next."""
    sides = join(
        polygon((low[i - 1], low[i], high[i], high[i - 1]), color)
        for low, high in zip(rings, rings[1:])
        for i in range(len(low))
    )
    return sides + polygon(rings[0][::-1], color) + polygon(rings[-1], color) if caps else sides


def lathe(profile, color, sides=8, caps=True):
    """Turns (radius, height) pairs about Y, with a flat side towards +Z."""
    angles = [tau * (i + 0.5) / sides for i in range(sides)]
    return loft([[(r * sin(a), y, r * cos(a)) for a in angles] for r, y in profile], color, caps)


def tube(points, radii, color, sides=5):
    """It follows the points, and must not run along X."""
    rings = []
    for i, (point, radius) in enumerate(zip(points, radii)):
        along = unit(subtract(points[min(i + 1, len(points) - 1)], points[max(i - 1, 0)]))
        front = unit(cross((1, 0, 0), along))
        side = cross(along, front)
        rings.append(
            [
                add(
                    point,
                    add(
                        scaled(side, radius * sin(tau * k / sides)),
                        scaled(front, radius * cos(tau * k / sides)),
                    ),
                )
                for k in range(sides)
            ]
        )
    return loft(rings, color)


def ball(radius, color, sides=8, rows=5):
    angles = [pi * i / rows for i in range(rows + 1)]
    return lathe([(radius * sin(a), -radius * cos(a)) for a in angles], color, sides)


def box(x, y, z, color, bevel=0):
    """It stands on the origin."""

    def ring(height, inset):
        a, b = x / 2 - inset, z / 2 - inset
        return [(-a, height, b), (a, height, b), (a, height, -b), (-a, height, -b)]

    rings = [ring(0, bevel), ring(bevel, 0), ring(y - bevel, 0), ring(y, bevel)]
    return loft(rings if bevel else rings[1:3], color)


def boulder(radius, color, seed=0, fine=True):
    """A roughened icosahedron of 20 faces, or of 80 if it is fine."""
    belt = [unit((sin(tau * i / 10), 0.5 if i % 2 else -0.5, cos(tau * i / 10))) for i in range(10)]
    triangles = []
    for i in range(10):
        a, b, c = belt[i - 2], belt[i - 1], belt[i]
        triangles += [(a, b, c), (a, c, (0, 1, 0))] if i % 2 else [(a, c, b), (c, a, (0, -1, 0))]
    if fine:
        coarse, triangles = triangles, []
        for a, b, c in coarse:
            ab, bc, ca = unit(add(a, b)), unit(add(b, c)), unit(add(c, a))
            triangles += [(a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca)]
    shape = join(polygon([scaled(p, radius) for p in triangle], color) for triangle in triangles)
    return shape.roughen(radius * (0.1 if fine else 0.17), seed)
