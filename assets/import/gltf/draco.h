/* The Draco decoder, for C. No exception leaves it. */
#ifndef VELA_ASSETS_IMPORT_GLTF_DRACO_H
#define VELA_ASSETS_IMPORT_GLTF_DRACO_H

#include <vela/error.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_draco vela_draco;

typedef struct vela_draco_size {
    uint32_t vertices, triangles;
} vela_draco_size;

typedef struct vela_draco_layout {
    uint32_t component_type; /* As glTF numbers them. */
    uint32_t width;
} vela_draco_layout;

/* What the header claims, which is what the decoder would allocate for. */
bool vela_draco_measure(const uint8_t *bytes, size_t size, vela_draco_size *claimed,
                        vela_error *error);
vela_draco *vela_draco_decode(const uint8_t *bytes, size_t size, vela_draco_size *decoded,
                              vela_error *error);
void vela_draco_free(vela_draco *mesh);

void vela_draco_copy_indices(const vela_draco *mesh, uint32_t *indices);
/* False if there is no such attribute, or glTF has no type for it. */
bool vela_draco_describe(const vela_draco *mesh, uint32_t id, vela_draco_layout *layout);
/* Writes a packed element for each vertex. False if the data is inconsistent. */
bool vela_draco_copy_attribute(const vela_draco *mesh, uint32_t id, uint8_t *out);

VELA_END_DECLARATIONS

#endif
