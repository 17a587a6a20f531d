/* The faces of a Mesh prim, as its attributes give them. */
#ifndef VELA_ASSETS_USD_SCHEMA_READ_FACES_H
#define VELA_ASSETS_USD_SCHEMA_READ_FACES_H

#include "assets/usd/schema/read/reader.h"

typedef enum vela_usd_rate {
    VELA_USD_PER_MESH,
    VELA_USD_PER_FACE,
    VELA_USD_PER_POINT,
    VELA_USD_PER_CORNER,
} vela_usd_rate;

typedef struct vela_usd_primvar {
    const char *name;
    vela_usd_value values, indices; /* No values if the mesh lacks it. */
    vela_usd_rate rate;
} vela_usd_primvar;

enum {
    VELA_USD_NORMALS,
    VELA_USD_COLORS,
    VELA_USD_OPACITIES,
    VELA_USD_UVS,
    VELA_USD_PRIMVARS = VELA_USD_UVS + VELA_UV_SETS
};

/* The faces that one material is for. */
typedef struct vela_usd_subset {
    vela_usd_value faces; /* None for the first, which has those that no other does. */
    vela_asset material;
    vela_usd_primvar primvars[VELA_USD_PRIMVARS];
    bool is_drawn; /* Set by triangulating, if it has faces left and so becomes a primitive. */
} vela_usd_subset;

typedef struct vela_usd_faces {
    vela_usd_value points, counts, indices, holes;
    bool is_left_handed, is_smooth;
    vela_usd_subset *subsets;
    uint32_t subset_count;
} vela_usd_faces;

/* In the import's memory. NULL if they are not sound, which it warns of, or there are none. */
vela_mesh *vela_usd_triangulate(vela_usd_reader *reader, vela_prim prim, vela_usd_faces *faces);

#endif
