"""Writes PNG files."""

import struct
import zlib

COLOR_TYPES = {1: 0, 3: 2, 4: 6}


def png(width, height, pixel, bits=8):
    """pixel(column, row) gives the integers of grey, RGB or RGBA."""
    channels = len(pixel(0, 0))
    layout = f">{width * channels}{'B' if bits == 8 else 'H'}"
    data, above = bytearray(), bytes(struct.calcsize(layout))
    for row in range(height):
        line = struct.pack(layout, *(c for column in range(width) for c in pixel(column, row)))
        data += b"\2" + bytes((a - b) & 255 for a, b in zip(line, above))  # The "up" filter.
        above = line

    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", width, height, bits, COLOR_TYPES[channels], 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(data, 9))
        + chunk(b"IEND", b"")
    )
