#!/usr/bin/env python3
"""Writes Lamplighter's models, textures, sounds and dressing into ../assets.

Each run gives the same bytes. Sounds need oggenc, from vorbis-tools.
"""

import argparse
from pathlib import Path

import buildings
import dressing
import footholds
import gloomling
import hero
import icons
import island
import keep
import music
import nature
import pickups
import ruins
import sounds
import textures

TOPICS = (
    hero,
    gloomling,
    pickups,
    buildings,
    ruins,
    keep,
    footholds,
    nature,
    island,
    textures,
    icons,
    dressing,
    sounds,
    music,
)
FILES = {path: make for topic in TOPICS for path, make in topic.FILES.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help="write only the files with this in their path, such as models/ or hero",
    )
    parts = parser.parse_args().parts or [""]
    for part in parts:
        if not any(part in path for path in FILES):
            parser.error(f"no file has '{part}' in its path")
    assets = Path(__file__).resolve().parent.parent / "assets"
    for path, make in FILES.items():
        if any(part in path for part in parts):
            data = make()
            (assets / path).parent.mkdir(parents=True, exist_ok=True)
            (assets / path).write_bytes(data)
            print(f"{len(data):8} {path}")


if __name__ == "__main__":
    main()
