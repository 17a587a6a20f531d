/* The glTF 2.0 importer, and what its files share.
 *
 * The first fault is recorded with its place in the JSON, and sets `failed`. After it, reading a
 * field still gives a harmless value, so code reads several and then looks once.
 *
 * Each JSON object is read once, however many refer to it, and all that references can multiply is
 * counted against the import's budget: that is what bounds time and memory. */
#ifndef VELA_ASSETS_IMPORT_GLTF_GLTF_H
#define VELA_ASSETS_IMPORT_GLTF_GLTF_H

#include "assets/import/json/json.h"

#include <vela/importer.h>

/* An index that is absent; as a fallback, it makes a field required. */
#define VELA_GLTF_NONE UINT32_MAX
#define VELA_GLTF_REQUIRED UINT32_MAX

#define VELA_GLTF_TABLE(type)                                                                      \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count;                                                                            \
    }

typedef VELA_GLTF_TABLE(const vela_json) vela_gltf_list;

typedef struct vela_gltf_bytes {
    const uint8_t *bytes; /* NULL on failure. */
    size_t size;
    vela_source *source; /* The file that they lie in; NULL if in the import's own memory. */
} vela_gltf_bytes;

typedef struct vela_gltf_buffer {
    const vela_json *json;
    uint32_t size;
    vela_gltf_bytes data; /* Read when first needed: a meshopt fallback never is. */
} vela_gltf_buffer;

typedef struct vela_gltf_view {
    const vela_json *json;
    uint32_t buffer, offset, size, stride;
    vela_gltf_bytes data; /* The same. */
} vela_gltf_view;

typedef enum vela_gltf_component {
    VELA_GLTF_INT8 = 5120,
    VELA_GLTF_UINT8 = 5121,
    VELA_GLTF_INT16 = 5122,
    VELA_GLTF_UINT16 = 5123,
    VELA_GLTF_UINT32 = 5125,
    VELA_GLTF_FLOAT = 5126,
} vela_gltf_component;

/* Where an array of elements starts. Without a view, it is all zeroes. */
typedef struct vela_gltf_span {
    vela_gltf_view *view;
    uint32_t offset;
} vela_gltf_span;

typedef struct vela_gltf_accessor {
    const vela_json *json;
    vela_gltf_component component;
    bool normalized;
    uint32_t count, rows, columns; /* A vector is one column. */
    vela_gltf_span span;
    struct {
        uint32_t count;
        vela_gltf_component index_component;
        vela_gltf_span indices, values;
    } sparse;

    /* Decoded forms, kept for the next primitive or track that shares the accessor. */
    const float *floats;
    const uint32_t *integers;
    const vela_vec4 *colors;
    struct {
        const float *weights; /* That they were made for. */
        const uint16_t *joints;
        uint32_t joint_limit;
    } skinning;
} vela_gltf_accessor;

typedef struct vela_gltf_mesh {
    vela_asset asset;
    vela_mesh content;
    struct vela_gltf_chain *chains; /* Those of levels of detail that start with it. */
    uint32_t target_count;
    uint32_t joint_limit; /* One more than the highest joint that moves a vertex. */
} vela_gltf_mesh;

typedef struct vela_gltf_skin {
    const vela_json *json;
    const char *name;
    vela_skin content; /* Its joints are nodes of the file, not positions in a prefab. */
    uint32_t scene;    /* The last one that `asset` was made for, counting from one. */
    vela_asset asset;
} vela_gltf_skin;

typedef struct vela_gltf_node {
    const char *name;
    struct vela_gltf_node *parent, *first_child, *next_sibling;
    vela_transform transform;
    vela_prefab_node content;
    const vela_json *extras;
    vela_gltf_skin *skin;
    uint32_t target_count, instance_count;
    const vela_transform *instances;
    uint32_t scene, position; /* The last scene that held it, counting from one, and where. */
} vela_gltf_node;

typedef struct vela_gltf_animation {
    const vela_json *json;
    const char *name;
    vela_clip content; /* Its tracks name nodes of the file, not positions in a prefab. */
} vela_gltf_animation;

typedef struct vela_gltf {
    vela_import *import;
    vela_arena scratch; /* Freed when the import ends. */
    const vela_json *root;
    vela_gltf_bytes binary_chunk;
    bool failed;
    vela_error *error;
    vela_error cause; /* For calls that leave the reader; see vela_gltf_blame. */

    VELA_GLTF_TABLE(vela_gltf_buffer) buffers;
    VELA_GLTF_TABLE(vela_gltf_view) views;
    VELA_GLTF_TABLE(vela_gltf_accessor) accessors;
    VELA_GLTF_TABLE(vela_asset) materials;
    vela_asset default_material;
    VELA_GLTF_TABLE(vela_gltf_mesh) meshes;
    VELA_GLTF_TABLE(vela_gltf_skin) skins;
    VELA_GLTF_TABLE(vela_gltf_node) nodes;
    VELA_GLTF_TABLE(vela_gltf_animation) animations;
} vela_gltf;

enum {
    VELA_GLB_HEADER_SIZE = 12,
    VELA_GLB_CHUNK_HEADER_SIZE = 8,
};

static inline uint32_t vela_gltf_word(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

void *vela_gltf_import(void *user, vela_import *import, vela_source *file, vela_error *error);
bool vela_gltf_relink(void *user, vela_relink *relink, const vela_source *file, vela_error *error);
/* Fills `root`, and tells where in the file its text is. It needs no import. */
bool vela_gltf_read_document(vela_gltf *gltf, vela_source *file, vela_gltf_bytes *json);

/* fields.c: faults and memory. Those that return bool for a fault return false. */

/* Records the error that is in `cause`. */
void vela_gltf_blame(vela_gltf *gltf, const vela_json *place);
#define vela_gltf_fail_as(gltf, place, code, ...)                                                  \
    (vela_error_set(&(gltf)->cause, code, __VA_ARGS__), vela_gltf_blame(gltf, place), false)
#define vela_gltf_fail(gltf, place, ...)                                                           \
    vela_gltf_fail_as(gltf, place, VELA_ERROR_FORMAT, __VA_ARGS__)

bool vela_gltf_spend(vela_gltf *gltf, const vela_json *place, size_t count, size_t size);
/* Memory for content, not zeroed; and zeroed memory for the reader. NULL after any fault. */
void *vela_gltf_allocate(vela_gltf *gltf, const vela_json *place, size_t count, size_t size);
void *vela_gltf_scratch(vela_gltf *gltf, const vela_json *place, size_t count, size_t size);
/* Gives a table an item for each of a list's. It stays empty on failure. */
#define vela_gltf_make_table(gltf, table, list)                                                    \
    ((table)->items = vela_gltf_scratch(gltf, NULL, (list).count, sizeof *(table)->items),         \
     (table)->count = (table)->items ? (list).count : 0)
/* Copies `size` bytes of `content` into the import's memory, and adds that as a part. */
vela_asset vela_gltf_add(vela_gltf *gltf, const vela_json *place, vela_asset_type type,
                         const char *name, const void *content, size_t size);

/* fields.c: members of an object, which may be NULL. One of the wrong type is a fault. */

const vela_json *vela_gltf_field(vela_gltf *gltf, const vela_json *object, const char *key,
                                 vela_json_type type);
const vela_json *vela_gltf_require(vela_gltf *gltf, const vela_json *object, const char *key,
                                   vela_json_type type);
const vela_json *vela_gltf_extension(vela_gltf *gltf, const vela_json *object, const char *name);
/* An array whose items must all be of `type`. Empty if absent. */
vela_gltf_list vela_gltf_array(vela_gltf *gltf, const vela_json *object, const char *key,
                               vela_json_type type);
bool vela_gltf_flag(vela_gltf *gltf, const vela_json *object, const char *key);
float vela_gltf_number(vela_gltf *gltf, const vela_json *object, const char *key, float fallback);
/* Writes an array of exactly `count` floats to `out`. False if absent. */
bool vela_gltf_numbers(vela_gltf *gltf, const vela_json *object, const char *key, void *out,
                       uint32_t count);
uint32_t vela_gltf_integer(vela_gltf *gltf, const vela_json *object, const char *key,
                           uint32_t fallback);
/* The position of a text among `choices`, which end with NULL. Zero after a fault. */
uint32_t vela_gltf_choice(vela_gltf *gltf, const vela_json *object, const char *key,
                          const char *const *choices, uint32_t fallback);
/* The object's "name", in the import's memory, or NULL. */
const char *vela_gltf_name(vela_gltf *gltf, const vela_json *object);

/* An index below `count`, or VELA_GLTF_NONE. The first takes a number itself, or NULL. */
uint32_t vela_gltf_as_index(vela_gltf *gltf, const vela_json *number, uint32_t count);
uint32_t vela_gltf_index(vela_gltf *gltf, const vela_json *object, const char *key, uint32_t count);
uint32_t vela_gltf_required_index(vela_gltf *gltf, const vela_json *object, const char *key,
                                  uint32_t count);

/* uri.c */

bool vela_gltf_is_data_uri(const vela_json *uri);
/* Returns the size, which is at most `length`. */
size_t vela_gltf_decode_percents(const char *text, size_t length, uint8_t *out);
/* The bytes of a data URI, in the import's memory if `lasting`. */
vela_gltf_bytes vela_gltf_uri_data(vela_gltf *gltf, const vela_json *uri, bool lasting);
/* The path that any other URI gives. Schemes are refused. */
const char *vela_gltf_uri_path(vela_gltf *gltf, const vela_json *uri);

/* buffers.c */

void vela_gltf_read_buffers(vela_gltf *gltf);
/* The view that a required "bufferView" names, or NULL. */
vela_gltf_view *vela_gltf_view_of(vela_gltf *gltf, const vela_json *object);
vela_gltf_bytes vela_gltf_view_data(vela_gltf *gltf, vela_gltf_view *view);

/* accessors.c. Those that return a pointer take a NULL accessor, and give NULL for it. */

void vela_gltf_read_accessors(vela_gltf *gltf);
vela_gltf_accessor *vela_gltf_accessor_of(vela_gltf *gltf, const vela_json *object,
                                          const char *key);
uint32_t vela_gltf_component_size(vela_gltf_component component);
/* The values, which must have `width` components each, in memory that lasts. */
const float *vela_gltf_floats(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width);
const uint32_t *vela_gltf_indices(vela_gltf *gltf, vela_gltf_accessor *accessor);
/* The same in scratch memory, for values that are to be rearranged. */
float *vela_gltf_scratch_floats(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width);
uint32_t *vela_gltf_scratch_integers(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width);

/* The later steps, in order. */

void vela_gltf_read_materials(vela_gltf *gltf);
/* The material of a primitive that names none. */
vela_asset vela_gltf_default_material(vela_gltf *gltf);
void vela_gltf_read_meshes(vela_gltf *gltf);
/* The morph weights of a mesh or a node, or NULL. */
const float *vela_gltf_weights(vela_gltf *gltf, const vela_json *object, uint32_t target_count);
void vela_gltf_read_nodes(vela_gltf *gltf);
/* The node after `node` in a depth-first walk of its tree, or NULL. */
vela_gltf_node *vela_gltf_next_node(vela_gltf_node *node);
void vela_gltf_read_levels(vela_gltf *gltf);
void vela_gltf_read_animations(vela_gltf *gltf);
/* Gives a prefab the extras of nodes that have their positions in it. */
void vela_gltf_read_extras(vela_gltf *gltf, vela_gltf_node *const *nodes, uint32_t count,
                           vela_prefab *prefab);
vela_prefab *vela_gltf_read_scenes(vela_gltf *gltf);

#endif
