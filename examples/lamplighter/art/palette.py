"""Every colour of the game, in linear light."""


def color(code):
    channels = ((code >> shift & 255) / 255 for shift in (16, 8, 0))
    return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)


def srgb_byte(linear):
    c = min(max(linear, 0), 1)
    return round(255 * (c * 12.92 if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055))


GRASS, GRASS_LIGHT, MOSS = color(0x6F9E45), color(0xA3BD55), color(0x6B8A45)
LEAF, LEAF_LIGHT = color(0x3F7D4B), color(0x9CBF4E)
PINE, PINE_LIGHT = color(0x2A5F55), color(0x5B9660)
AUTUMN, AUTUMN_LIGHT = color(0xC8552F), color(0xF5B445)
SAND, PATH = color(0xEBD3A0), color(0xCBA673)
ROCK, ROCK_LIGHT = color(0x7F7780), color(0xB3A59C)
STONE, STONE_DARK = color(0xDCC8A8), color(0xA99886)
WOOD, WOOD_DARK = color(0xB07F50), color(0x6B4834)
IRON, BRASS = color(0x3C3846), color(0xE0A840)
CREAM, RED, TEAL, NAVY = color(0xF8EEDA), color(0xD2443A), color(0x2E8C94), color(0x2F4C78)
SKIN, BLUSH, HAIR, INK = color(0xF7CBA4), color(0xF0917F), color(0xA8522A), color(0x241C2C)
GLOOM, GLOOM_LIGHT, LILAC = color(0x2C2148), color(0x65499A), color(0xB79AE8)
FLAME, GOLD = color(0xFF8A2A), color(0xFFD36B)
