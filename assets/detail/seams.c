#include "assets/detail/seams.h"

#include <math.h>
#include <meshoptimizer.h>

enum {
    MOST_TRIED = 8 /* Of the vertices in one place. */
};

#define UNLISTED UINT32_MAX
/* Beside a normal that is a right angle out, which costs one. */
#define UV_COST 4.0f
#define COLOR_COST 1.0f

bool vela_seams_find(vela_arena *arena, const vela_primitive *primitive, const uint32_t *indices,
                     vela_seams *seams)
{
    size_t count = primitive->vertex_count;
    uint32_t *words = vela_arena_allocate(arena, count, 3 * sizeof *words);
    vela_vec3 *positions = vela_arena_allocate(arena, count, sizeof *positions);
    if (!words || !positions)
        return false;
    *seams = (vela_seams){0, positions, words, words + count, words + 2 * count};
    seams->count =
        (uint32_t)meshopt_generateVertexRemap(seams->places, indices, primitive->index_count,
                                              primitive->positions, count, sizeof *positions);
    memset(seams->firsts, 0xff, 2 * count * sizeof *words);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        uint32_t place = seams->places[vertex];
        if (place == UNLISTED)
            continue;
        positions[place] = primitive->positions[vertex];
        seams->nexts[vertex] = seams->firsts[place];
        seams->firsts[place] = vertex;
    }
    return true;
}

float vela_vertices_discord(const vela_primitive *primitive, uint32_t a, uint32_t b)
{
    float cost = 0;
    for (int set = 0; set < VELA_UV_SETS; set++) {
        const vela_vec2 *uvs = primitive->uvs[set];
        cost += uvs ? UV_COST * (fabsf(uvs[a].x - uvs[b].x) + fabsf(uvs[a].y - uvs[b].y)) : 0;
    }
    const vela_vec4 *colors = primitive->colors;
    if (colors)
        cost += COLOR_COST * (fabsf(colors[a].x - colors[b].x) + fabsf(colors[a].y - colors[b].y) +
                              fabsf(colors[a].z - colors[b].z));
    return cost;
}

/* Corners of one triangle should come from the same island, and have the same colour. */
static void reopen_triangle(const vela_seams *seams, const vela_primitive *primitive,
                            uint32_t corners[3])
{
    vela_vec3 origin = seams->positions[corners[0]];
    vela_vec3 face = vela_vec3_normalize(
        vela_vec3_cross(vela_vec3_subtract(seams->positions[corners[1]], origin),
                        vela_vec3_subtract(seams->positions[corners[2]], origin)));
    uint32_t options[3][MOST_TRIED], counts[3] = {0};
    float costs[3][MOST_TRIED], least = INFINITY;
    for (int i = 0; i < 3; i++) {
        for (uint32_t vertex = corners[i] = seams->firsts[corners[i]];
             vertex != UNLISTED && counts[i] < MOST_TRIED; vertex = seams->nexts[vertex]) {
            options[i][counts[i]] = vertex;
            costs[i][counts[i]++] =
                primitive->normals ? -vela_vec3_dot(primitive->normals[vertex], face) : 0;
        }
    }
    for (uint32_t choice = 0; choice < counts[0] * counts[1] * counts[2]; choice++) {
        uint32_t picks[] = {choice % counts[0], choice / counts[0] % counts[1],
                            choice / counts[0] / counts[1]};
        uint32_t tried[] = {options[0][picks[0]], options[1][picks[1]], options[2][picks[2]]};
        float cost = 0;
        for (int i = 0; i < 3; i++)
            cost +=
                costs[i][picks[i]] + vela_vertices_discord(primitive, tried[i], tried[(i + 1) % 3]);
        if (cost < least) {
            least = cost;
            memcpy(corners, tried, sizeof tried);
        }
    }
}

void vela_seams_reopen(const vela_seams *seams, const vela_primitive *primitive, uint32_t *indices,
                       uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 3)
        reopen_triangle(seams, primitive, indices + first);
}
