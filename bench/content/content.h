/* The suite `content`: importing files. A row's input is the path of its file. */
#ifndef VELA_BENCH_CONTENT_H
#define VELA_BENCH_CONTENT_H

#include "bench/harness/harness.h"

#include <stdio.h>
#include <vela/content.h>

VELA_BEGIN_DECLARATIONS

/* A .glb of rolling ground in one mesh, with normals, UVs and at least `triangles` triangles. */
void content_write_geometry(FILE *file, uint32_t triangles);
/* A .gltf of a random tree of named nodes, each with a translation, rotation and scale. Every
 * other node shows a small mesh. */
void content_write_nodes(FILE *file, uint32_t nodes);

/* Checksums add this up over each node's translation and each corner of each triangle. */
static inline double content_weigh(float x, float y, float z)
{
    return (double)x + 2.0 * y + 3.0 * z;
}

void content_measure_pack_open(bench_suite *suite);

void content_measure_asset_rescan(bench_suite *suite);

void content_measure_usd(bench_suite *suite);

void content_measure_prefab_spawn(bench_suite *suite);

typedef struct content_spawn_input {
    const vela_prefab *prefab;
    uint32_t copies;
} content_spawn_input;

/* With all that is in it. */
void content_remove_folder(const char *folder);

extern const bench_contender content_assimp, content_entt;

VELA_END_DECLARATIONS

#endif
