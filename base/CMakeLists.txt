vela_add_layer(base
    SOURCES error.c log.c memory.c simd.c uuid.c
            containers/arena.c containers/array.c containers/bitset.c containers/hash.c
            containers/hash_table.c containers/sort.c containers/text.c
            math/frustum.c math/math.c math/motion.c
    PACKAGES cglm libxxhash
    SYSTEM m)
