vela_extend_layer(assets
    SOURCES files.c importer.c lenses.c naming.c
            polygon/corner_tree.c polygon/polygon.c
            read/assets.c read/clip.c read/faces.c read/instancer.c read/lens.c read/material.c
            read/mesh.c read/node.c read/parts.c read/pose.c read/prefab.c read/reader.c
            read/shape.c read/texture.c read/values.c
            write/library.c write/model.c write/prim.c write/writer.c)
