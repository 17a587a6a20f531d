/* Meshes of simple shapes, with normals, UVs and the default material. Each is centred on the
 * origin, with Y as its axis. They are assets made at run time, owned and threaded as in assets.h.
 * Sizes are in metres; one that is not positive and finite fails with VELA_ERROR_ARGUMENT. */
#ifndef VELA_SHAPES_H
#define VELA_SHAPES_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

/* The sizes are along X, Y and Z. */
vela_asset vela_mesh_box(vela_assets *assets, float width, float height, float depth,
                         vela_error *error);
/* Faces up. */
vela_asset vela_mesh_plane(vela_assets *assets, float width, float depth, vela_error *error);
vela_asset vela_mesh_sphere(vela_assets *assets, float radius, vela_error *error);
vela_asset vela_mesh_cylinder(vela_assets *assets, float radius, float height, vela_error *error);
/* Points up. */
vela_asset vela_mesh_cone(vela_assets *assets, float radius, float height, vela_error *error);
/* `height` is from tip to tip, so it must be at least twice `radius`. */
vela_asset vela_mesh_capsule(vela_assets *assets, float radius, float height, vela_error *error);
/* Lies flat. `radius` reaches the middle of the tube, and must be at least `tube_radius`. */
vela_asset vela_mesh_torus(vela_assets *assets, float radius, float tube_radius, vela_error *error);

VELA_END_DECLARATIONS

#endif
