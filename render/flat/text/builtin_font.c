/* The font that the build found, so that text needs no file. */

__asm__(".pushsection .rodata\n"
        ".globl vela_builtin_font, vela_builtin_font_size\n"
        ".hidden vela_builtin_font, vela_builtin_font_size\n"
        ".balign 16\n"
        "vela_builtin_font:\n"
        ".incbin \"" VELA_FONT "\"\n"
        "1:\n"
        ".balign 4\n"
        "vela_builtin_font_size:\n"
        ".long 1b - vela_builtin_font\n"
        ".popsection");
