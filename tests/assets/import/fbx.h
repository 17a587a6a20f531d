/* Builds FBX files as text, which is written with ' for ". Objects are known by their ids. */
#ifndef VELA_TESTS_ASSETS_FBX_H
#define VELA_TESTS_ASSETS_FBX_H

#include "tests/assets/import/models.h"

/* Lines of a Properties70 block. */
#define FBX_VECTOR(name, x, y, z) "P: '" name "','Vector3D','',''," #x "," #y "," #z "\n"
#define FBX_NUMBER(name, value) "P: '" name "','double','',''," #value "\n"
#define FBX_INTEGER(name, value) "P: '" name "','int','',''," #value "\n"
#define FBX_METRES FBX_NUMBER("UnitScaleFactor", 100)
#define FBX_Z_UP                                                                                   \
    FBX_INTEGER("UpAxis", 2) FBX_INTEGER("FrontAxis", 1) FBX_INTEGER("FrontAxisSign", -1)

/* Start one zeroed. */
typedef struct fbx {
    vela_text objects, connections;
} fbx;

/* `owner` is the object that it is connected to, zero for the scene, or -1 for none. */
void fbx_object(fbx *build, int id, int owner, const char *type, const char *name, const char *kind,
                const char *properties, const char *members);
void fbx_node(fbx *build, int id, int parent, const char *name, const char *properties);
/* `property` may be NULL. */
void fbx_connect(fbx *build, int from, int to, const char *property);
/* Corners at the origin, at X = 1 and at Y = 1, facing +Z, with UVs to match. */
void fbx_triangle(fbx *build, int id, int node);
/* A clip called Take, one second long. */
void fbx_take(fbx *build);
/* Takes a property from one value to another in that clip. Uses four ids. */
void fbx_animate(fbx *build, int id, int target, const char *property, vela_vec3 from,
                 vela_vec3 to);
/* Ends the builder, writes /m.FBX and loads it afresh. */
const vela_prefab *fbx_load(fixture *test, fbx *build, const char *settings);

/* A node's world transform at rest or, given a clip, at a time in it. */
vela_affine pose_of(const vela_prefab *prefab, uint32_t node, const vela_clip *clip, float time);
/* Writes the track's `width` values at that time. */
void sample_track(const vela_track *track, float time, float *out);

#endif
