vela_add_layer(base
    SOURCES arena.c array.c bitset.c error.c frustum.c hash.c hash_table.c log.c math.c memory.c
            motion.c simd.c sort.c text.c uuid.c
    PACKAGES cglm libxxhash
    SYSTEM m)
