#include "tests/render/detail/models.h"

#include <math.h>

typedef struct model {
    vela_mesh mesh;
    vela_primitive primitive;
    vela_morph_target target;
    vela_vec4 room[];
} model;

static vela_vec3 on_ball(float u, float v)
{
    float ring = sinf(VELA_PI * v), turn = 2 * VELA_PI * u;
    vela_vec3 unit = {ring * sinf(turn), -cosf(VELA_PI * v), ring * cosf(turn)};
    return vela_vec3_scale(unit, 0.47f + 0.03f * sinf(5 * unit.x) * sinf(4 * unit.y + unit.z));
}

static void facet(vela_primitive *ball, vela_vec3 *positions, vela_vec2 *uvs)
{
    uint32_t *indices = (uint32_t *)ball->indices;
    for (uint32_t first = 0; first < ball->index_count; first += 3) {
        vela_vec3 a = ball->positions[indices[first]], b = ball->positions[indices[first + 1]];
        vela_vec3 c = ball->positions[indices[first + 2]];
        vela_vec3 facing = vela_vec3_cross(vela_vec3_subtract(b, a), vela_vec3_subtract(c, a));
        for (uint32_t i = first; i < first + 3; i++) {
            positions[i] = ball->positions[indices[i]];
            ((vela_vec3 *)ball->normals)[i] = vela_vec3_normalize(facing);
            uvs[i] = (vela_vec2){fabsf(a.y) < 0.2f ? 0.06f : 0.44f, 0.06f};
            indices[i] = i;
        }
    }
    ball->positions = positions;
    ball->uvs[0] = uvs;
    ball->vertex_count = ball->index_count;
}

vela_mesh *model_create(model_kind kind, uint32_t cells)
{
    size_t side = cells + 1, count = side * side;
    size_t room = kind == MODEL_FACETED ? 6 * count : count;
    model *m = calloc(1, sizeof *m + 9 * room * sizeof(vela_vec4));
    assert_non_null(m);
    vela_vec3 *positions = (vela_vec3 *)m->room, *normals = (vela_vec3 *)(m->room + room);
    vela_vec3 *offsets = (vela_vec3 *)(m->room + 2 * room);
    vela_vec2 *uvs = (vela_vec2 *)(m->room + 3 * room);
    vela_vec4 *colors = m->room + 4 * room, *weights = m->room + 5 * room;
    uint16_t *joints = (uint16_t *)(m->room + 6 * room);
    uint32_t *indices = (uint32_t *)(m->room + 7 * room), *index = indices;
    bool ball = kind == MODEL_PLAIN || kind == MODEL_FACETED;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % side, row = i / side, above = i + cells + 1;
        float u = (float)column / (float)cells, v = (float)row / (float)cells;
        float wave = sinf(13 * u) * sinf(11 * v), band = fmaxf(0, 1 - 5 * fabsf(u - 0.5f));
        positions[i] = ball ? on_ball(u, v) : (vela_vec3){u - 0.5f, v - 0.5f, 0};
        normals[i] = vela_vec3_normalize(ball                   ? positions[i]
                                         : kind == MODEL_DENTED ? (vela_vec3){wave, 0, 1}
                                                                : (vela_vec3){0, 0, 1});
        uvs[i] = (vela_vec2){u + 0.05f * wave, v - 0.04f * wave};
        colors[i] = wave > 0.4f ? (vela_vec4){1, 0, 0, 1} : (vela_vec4){0, 1, 1, 1};
        weights[i] = (vela_vec4){1 - band, band};
        joints[4 * (size_t)i + 1] = 1;
        offsets[i] = (vela_vec3){0, 0.12f * sinf(13 * u), 0};
        const uint32_t corners[] = {i, i + 1, above + 1, i, above + 1, above};
        for (int corner = 0; column < cells && row < cells && corner < 6; corner++)
            *index++ = corners[corner];
    }
    bool skinned = kind == MODEL_SKINNED;
    m->target.positions = offsets;
    m->primitive = (vela_primitive){.vertex_count = (uint32_t)count,
                                    .index_count = 6 * cells * cells,
                                    .indices = indices,
                                    .positions = positions,
                                    .normals = normals,
                                    .uvs = {kind == MODEL_TEXTURED ? uvs : NULL},
                                    .colors = kind == MODEL_COLORED ? colors : NULL,
                                    .influence_count = skinned ? 4 : 0,
                                    .joints = skinned ? joints : NULL,
                                    .weights = skinned ? &weights->x : NULL,
                                    .targets = kind == MODEL_MORPHED ? &m->target : NULL};
    if (kind == MODEL_FACETED)
        facet(&m->primitive, offsets, uvs);
    m->mesh = (vela_mesh){&m->primitive, 1, kind == MODEL_MORPHED};
    return &m->mesh;
}

static vela_vec3 on_knot(float along)
{
    float turn = 2 * VELA_PI * along, radius = 2 + cosf(3 * turn);
    return (vela_vec3){radius * cosf(2 * turn), radius * sinf(2 * turn), sinf(3 * turn)};
}

vela_mesh *model_create_knot(void)
{
    enum {
        RINGS = 64,
        SIDES = 8,
        COUNT = RINGS * SIDES
    };
    model *m = calloc(1, sizeof *m + sizeof(vela_vec4[4][COUNT]));
    assert_non_null(m);
    vela_vec3 *positions = (vela_vec3 *)m->room, *normals = positions + COUNT;
    uint32_t *indices = (uint32_t *)(normals + COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t ring = i / SIDES, beside = ring * SIDES + (i + 1) % SIDES;
        float along = (float)ring / RINGS, round = 2 * VELA_PI * (float)(i % SIDES) / SIDES;
        vela_vec3 center = on_knot(along),
                  ahead = vela_vec3_subtract(on_knot(along + 0.002f), center);
        vela_vec3 up = vela_vec3_normalize(vela_vec3_cross(ahead, center));
        vela_vec3 out = vela_vec3_normalize(vela_vec3_cross(up, ahead));
        normals[i] =
            vela_vec3_add(vela_vec3_scale(out, cosf(round)), vela_vec3_scale(up, sinf(round)));
        positions[i] =
            vela_vec3_scale(vela_vec3_add(center, vela_vec3_scale(normals[i], 0.4f)), 0.15f);
        uint32_t across = (beside + SIDES) % COUNT;
        memcpy(indices + (size_t)6 * i,
               (uint32_t[]){i, beside, across, i, across, (i + SIDES) % COUNT},
               6 * sizeof *indices);
    }
    m->primitive = (vela_primitive){.vertex_count = COUNT, 6 * COUNT, indices, positions, normals};
    m->mesh = (vela_mesh){&m->primitive, 1};
    return &m->mesh;
}

uint8_t *draw_large(stage *s)
{
    size_t size = (size_t)4 * s->view.width * s->view.height;
    uint8_t *pixels = malloc(size);
    vela_error error = {0};
    vela_task_graph_clear(s->tasks);
    if (!vela_scene_update(s->scene, s->jobs, &error) ||
        !vela_renderer_schedule(s->renderer, s->tasks, (vela_task){0}, &s->view, &error).id ||
        !vela_task_graph_run(s->tasks, &error) ||
        !vela_renderer_read_pixels(s->renderer, pixels, size, &error))
        fail_msg("%s", error.message);
    return pixels;
}
