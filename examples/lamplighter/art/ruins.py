"""Walls, arches, pillars and steps, laid block by block."""

from gltf import Node, glb
from maths import scramble
from mesh import box, join, lathe
from palette import MOSS, STONE, STONE_DARK


def weathered(shape, seed):
    shape = shape.roughen(0.025, seed).tint(lambda *_: (STONE_DARK, 0.8 * scramble(seed, 1)))
    return shape.topped(MOSS, 0.9 * scramble(seed, 2) ** 2)


def block(x, y, z, seed):
    return weathered(box(x, y, z, STONE, 0.05), seed)


def model(shape):
    return glb(Node("Stones", shape.fade(MOSS, 0.7, -0.7)))


def courses(*rows):
    """Each row is the places along X where its blocks meet."""
    return join(
        block(end - start, 0.6, 0.8, 10 * row + i).at((start + end) / 2, 0.6 * row)
        for row, joints in enumerate(rows)
        for i, (start, end) in enumerate(zip(joints, joints[1:]))
    )


def wall():
    odd, even = (-2, -0.7, 0.6, 2), (-2, -1.3, 0, 1.2, 2)
    return model(courses(odd, even, odd, (-1.3, 0, 1.2)))


def wall_broken():
    fallen = block(0.8, 0.5, 0.6, 7).turn(8, 35).at(1.3, -0.1, 0.85)
    return model(courses((-2, -0.9, 0.5, 2), (-2, -1.2, 0.1)) + fallen)


def arch():
    def pier(x, seed):
        return join(
            block(width, 0.6, width, seed + i).at(x, 0.6 * i)
            for i, width in enumerate((1.05, 0.9, 0.9, 1.05))
        )

    def wedge(i):
        depth = 1.1 if i == 3 else 0.85  # The keystone stands proud.
        stone = (
            block(1, depth, depth, 20 + i).at(y=1.32).warp(lambda x, y, z: (x * y * 0.456, y, z))
        )
        return stone.turn(z=(i - 3) * 180 / 7).at(y=2.4)

    return model(pier(-1.75, 0) + pier(1.75, 10) + join(map(wedge, range(7))))


def column(drums):
    drum = lathe([(0.35, 0), (0.4, 0.05), (0.39, 0.85), (0.34, 0.9)], STONE).mottle(0.12)
    return block(1, 0.35, 1, 3) + join(
        weathered(drum, i).turn(y=9 * i).at(y=0.35 + 0.9 * i) for i in range(drums)
    )


def pillar():
    return model(
        column(3) + block(0.85, 0.2, 0.85, 4).at(y=3.05) + block(1.05, 0.25, 1.05, 5).at(y=3.25)
    )


def pillar_broken():
    return model(column(1).warp(lambda x, y, z: (x, y + (0.4 * x + 0.2 * z) * (y > 1), z)))


def steps():
    return model(
        join(
            block(1.5, 0.25 * (i + 1), 0.5, 2 * i + side).at(1.5 * side - 0.75, 0, 0.75 - i / 2)
            for i in range(4)
            for side in (0, 1)
        )
    )


def dais():
    paving = join(
        block(1.5, 0.3, 1.5, 4 * i + j).at(1.5 * i - 2.25, 0.7, 1.5 * j - 2.25)
        for i in range(4)
        for j in range(4)
    )
    return model(box(5.75, 0.9, 5.75, STONE_DARK) + paving)


FILES = {
    f"models/{make.__name__}.glb": make
    for make in (wall, wall_broken, arch, pillar, pillar_broken, steps, dais)
}
