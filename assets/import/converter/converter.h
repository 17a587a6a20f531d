/* vela-convert: FBX or OBJ in, through Assimp, and a GLB out. What its files share. */
#ifndef VELA_ASSETS_IMPORT_CONVERTER_CONVERTER_H
#define VELA_ASSETS_IMPORT_CONVERTER_CONVERTER_H

#include "assets/import/converter/glb.h"
#include "base/containers/hash_index.h"

#include <assimp/scene.h>
#include <vela/content.h>

/* Never the name of the file, which parts must not change with. */
#define UNNAMED "unnamed"

/* The factors of an FBX node's transform, from the left. */
typedef enum piece {
    PIECE_TRANSLATION,
    PIECE_ROTATION_OFFSET,
    PIECE_ROTATION_PIVOT,
    PIECE_PRE_ROTATION,
    PIECE_ROTATION,
    PIECE_POST_ROTATION,
    PIECE_ROTATION_PIVOT_INVERSE,
    PIECE_SCALING_OFFSET,
    PIECE_SCALING_PIVOT,
    PIECE_SCALING,
    PIECE_SCALING_PIVOT_INVERSE,
    PIECE_WHOLE, /* In place of all those, for a plain node. */
    PIECE_COUNT,
} piece;

/* Takes points from a node's space in the file to its space in the result: the pivot becomes the
 * origin, and then axes are exchanged and units scaled. */
typedef struct space {
    vela_vec3 pivot;
    vela_affine axes; /* Without a translation or a scale. */
} space;

typedef struct node {
    const struct aiNode *source;
    int parent; /* -1 at the top. */
    json_list children;
    vela_transform pieces[PIECE_COUNT];
    vela_affine geometric; /* Applies to its mesh, and not to its children. */
    space space;
    const struct aiCamera *camera;
    const struct aiLight *light;
} node;

/* An image that a material names. */
typedef struct picture {
    const char *reference, *name;
    const char *path;     /* Where it was found, unless it is embedded. */
    blob encoded;         /* Empty until needed, unless it is embedded. */
    vela_texture decoded; /* RGBA8. No pixels until needed. */
    int image;            /* In the GLB, or -1. */
    bool missing;
} picture;

/* What a node made of a mesh, for later nodes that draw the same. */
typedef struct mesh_use {
    const node *by;
    int mesh;
} mesh_use;

typedef struct converter {
    const char *stem; /* The model's file name, without its extension. */
    bool obj, from_blender, smooth, has_library;
    const struct aiScene *scene;
    glb out;

    float unit; /* Metres. */
    space world;
    VELA_ARRAY(node) nodes; /* In the GLB's order. */
    vela_hash_index nodes_by_name;
    mesh_use *mesh_uses; /* By Assimp's index of the first mesh of a node. */
    int *materials;      /* By Assimp's index: that in the GLB, plus one. */
    VELA_ARRAY(picture *) pictures;
    VELA_ARRAY(const char *) folders; /* Of the material libraries, each with its slash. */
} converter;

/* obj.c: rewrites the text in the narrow form that Assimp reads rightly. */

#define OBJ_LIBRARY "model.mtl"
blob tidy_obj(converter *model, blob text, blob *library);
/* A texture's statement in a library, after its keyword. */
typedef struct obj_map {
    const char *reference;
    vela_vec2 offset, scale;
    float bump;
    bool clamp;
} obj_map;
obj_map read_obj_map(const char *statement);

/* nodes.c */

/* The file's units and axes, as the sidecar's settings amend them. */
void read_world(converter *model, const char *scale, const char *up);
void read_nodes(converter *model);
void write_nodes(converter *model);
const char *node_name(const node *item);
/* The index of the first node whose name is those `length` bytes, or -1. */
int find_node(const converter *model, const char *name, size_t length);
/* Which piece of which node one of Assimp's names stands for. PIECE_COUNT for a geometric one. */
piece piece_named(const char *name, size_t *node_name_length);
/* The node's transform in the result, given its pieces at some moment. */
vela_transform local_transform(const converter *model, const node *item,
                               const vela_transform *pieces);
vela_affine space_matrix(const converter *model, const space *of);
vela_affine affine_of(const struct aiMatrix4x4 *matrix);
vela_affine affine_from_rows(vela_vec3 x, vela_vec3 y, vela_vec3 z);
vela_affine inverse_of(vela_affine matrix);

static inline vela_vec3 vec3_of(struct aiVector3D v)
{
    return (vela_vec3){v.x, v.y, v.z};
}

/* meshes.c: adds "mesh" and "skin" to a node's members. */

void write_mesh(converter *model, const node *item, json_list *members);
uint32_t morph_target_count(const converter *model, const node *item);

/* skins.c */

typedef struct skin {
    vela_indices joints;
    VELA_ARRAY(vela_mat4) inverse_binds;
} skin;

/* Four joints and weights a vertex in each set. */
typedef struct influences {
    uint32_t set_count;
    uint16_t *joints[8];
    float *weights[8];
} influences;

/* Adds the mesh's bones to the skin of its node. */
influences read_influences(const converter *model, const node *item, const struct aiMesh *mesh,
                           skin *bones);

/* clips.c */

void write_clips(converter *model);

/* materials.c: the index in the GLB. */

int write_material(converter *model, uint32_t index);

/* files.c */

const char *file_name(const char *path);
/* Looks for a file where artists leave them. Returns its path, or NULL with the cause in `reply`.
 */
const char *find_file(const converter *model, vela_message_kind request, const char *reference,
                      blob *reply);

/* pictures.c. Those that cannot be had are named in a warning, once. */

picture *picture_named(converter *model, const char *reference);
/* The index of an image that holds it as it is, or -1. */
int picture_image(converter *model, picture *item);
bool picture_decode(converter *model, picture *item);
/* New pictures, of decoded ones. */
picture *picture_with_alpha(converter *model, const picture *color, const picture *opacity);
picture *picture_of_finish(converter *model, const picture *metallic, const picture *roughness,
                           bool glossiness);
picture *picture_of_slopes(converter *model, const picture *heights);
bool picture_is_normal_map(const picture *item);
vela_alpha_mode picture_alpha_mode(const picture *item);

#endif
