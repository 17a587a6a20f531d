#include "assets/detail/distant/refit.h"

#include "assets/detail/distant/fitting.h"
#include "assets/detail/streams.h"

#include <meshoptimizer.h>

enum {
    ROUNDS = 4,
    NONE = -1,
    /* Where a corner's numbers lie. Those from TANGENT on come from one chart alone. */
    NORMAL = 0,
    COLOR = 3,
    TANGENT = 7,
    UV = 11,
    NUMBER_COUNT = UV + 2 * VELA_UV_SETS,
};

/* How much is given up to keep a vertex where it is, and values even over a triangle. */
#define STIFFNESS 0.03f
#define EVENNESS 0.004f
#define NORMAL_EVENNESS 0.02f
#define OUTSIDE 0.2f /* Of its face that a match may lie, as a weight. */
/* Corners in one place share a vertex unless they differ by more. */
#define CREASE 0.6f
#define COLOR_STEP 0.1f
#define UV_STEP 0.04f /* Within a chart. */

typedef struct attribute {
    size_t pointer; /* Its offset in a vela_primitive. */
    int first, width;
} attribute;

/* Triangles that are joined without a seam in their UVs. */
typedef struct chart {
    uint32_t parent, votes;
} chart;

struct vela_fitter {
    vela_arena *arena;
    const vela_primitive *primitive;
    vela_box bounds, *joint_bounds; /* Culling goes by these, so no vertex may leave them. */
    attribute attributes[3 + VELA_UV_SETS];
    int attribute_count;
    chart *charts; /* By vertex. */
};

typedef struct face {
    vela_vec3 normal, duals[2]; /* From an offset to the weights of the second and third corners. */
    uint32_t first_match;
    vela_moments overlaps; /* The sum over its matches of each weight times each. */
    vela_vec3 heights;     /* And of each weight times the height above it. */
} face;

typedef struct corner {
    float numbers[NUMBER_COUNT], weight;
    uint32_t chart, next; /* The next vertex in the same place. */
} corner;

typedef struct place {
    vela_vec3 move, pull;
    vela_moments stiffness;
    uint32_t first_vertex;
} place;

typedef struct fitting {
    const vela_fitter *fitter;
    vela_draft *draft;
    const vela_match *matches;
    uint32_t *sources;  /* By corner, and later by vertex. */
    vela_vec3 *points;  /* The same. */
    vela_vec3 *weights; /* By match, within its face. */
    uint32_t *nexts;    /* By match, the next of its face. */
    face *faces;
    corner *corners;
    uint32_t *place_numbers, place_count;
    place *places;
} fitting;

static float part_of(vela_vec3 v, size_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static float *values_of(const vela_primitive *primitive, const attribute *wanted, uint32_t vertex)
{
    return (float *)vela_pointer_at((const char *)primitive + wanted->pointer) +
           (size_t)vertex * wanted->width;
}

static uint32_t chart_of(chart *charts, uint32_t vertex)
{
    while (charts[vertex].parent != vertex)
        vertex = charts[vertex].parent = charts[charts[vertex].parent].parent;
    return vertex;
}

/* Shape */

/* Returns the side of a square as large as a typical one. */
static float measure_faces(fitting *f)
{
    const vela_vec3 *positions = f->draft->vertices->positions;
    float area = 0;
    uint32_t count = f->draft->index_count / 3;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = f->draft->indices + 3 * i;
        vela_vec3 facing = vela_facing(positions, at), normal = vela_vec3_normalize(facing);
        vela_vec3 across = vela_vec3_scale(normal, 1 / vela_vec3_length(facing));
        f->faces[i] = (face){
            normal,
            {vela_vec3_cross(vela_vec3_subtract(positions[at[2]], positions[at[0]]), across),
             vela_vec3_cross(across, vela_vec3_subtract(positions[at[1]], positions[at[0]]))},
            (uint32_t)NONE};
        area += vela_vec3_length(facing);
    }
    return sqrtf(area / (float)count);
}

/* A match that is far from its face is something else, seen past an edge. */
static void take_matches(fitting *f, uint32_t count, float farthest)
{
    const vela_vec3 *positions = f->fitter->primitive->positions;
    for (uint32_t i = 0; i < count; i++) {
        const vela_match *match = &f->matches[i];
        face *own = &f->faces[match->triangle];
        vela_vec3 offset = vela_vec3_subtract(
            vela_spot_blend(positions, 3, &match->spot),
            f->draft->vertices->positions[f->draft->indices[3 * (size_t)match->triangle]]);
        float second = vela_vec3_dot(offset, own->duals[0]);
        float third = vela_vec3_dot(offset, own->duals[1]);
        float height = vela_vec3_dot(offset, own->normal);
        vela_vec3 weights = f->weights[i] = (vela_vec3){1 - second - third, second, third};
        if (!(fabsf(height) < farthest && weights.x > -OUTSIDE && second > -OUTSIDE &&
              third > -OUTSIDE))
            continue;
        f->nexts[i] = own->first_match;
        own->first_match = i;
        vela_moments_add(&own->overlaps, weights, 1);
        own->heights = vela_vec3_add(own->heights, vela_vec3_scale(weights, height));
    }
}

/* Each face pulls its corners along its normal, by what is left of its matches' heights. */
static void move_places(fitting *f)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t first = 0; first < f->draft->index_count; first += 3) {
            const face *own = &f->faces[first / 3];
            float risen[3];
            for (size_t i = 0; i < 3; i++)
                risen[i] = vela_vec3_dot(f->places[f->place_numbers[first + i]].move, own->normal);
            vela_vec3 left = vela_vec3_subtract(
                own->heights,
                vela_moments_apply(&own->overlaps, (vela_vec3){risen[0], risen[1], risen[2]}));
            for (size_t i = 0; i < 3; i++) {
                place *at = &f->places[f->place_numbers[first + i]];
                vela_vec3 row = own->overlaps.rows[i];
                at->pull = vela_vec3_add(at->pull, vela_vec3_scale(own->normal, part_of(left, i)));
                vela_moments_add(&at->stiffness, own->normal,
                                 fabsf(row.x) + fabsf(row.y) + fabsf(row.z) + 0.5f);
            }
        }
        for (place *at = f->places; at < f->places + f->place_count; at++) {
            vela_moments yielding = vela_moments_invert(at->stiffness, STIFFNESS);
            *at = (place){vela_vec3_add(at->move, vela_moments_apply(&yielding, at->pull)),
                          .first_vertex = (uint32_t)NONE};
        }
    }
}

/* Attributes */

static uint32_t elect_chart(const fitting *f, const face *own)
{
    chart *charts = f->fitter->charts;
    uint32_t best = charts[*f->matches[own->first_match].spot.corners].parent;
    for (uint32_t i = own->first_match; i != (uint32_t)NONE; i = f->nexts[i]) {
        uint32_t voted = charts[*f->matches[i].spot.corners].parent;
        best = ++charts[voted].votes > charts[best].votes ? voted : best;
    }
    for (uint32_t i = own->first_match; i != (uint32_t)NONE; i = f->nexts[i])
        charts[charts[*f->matches[i].spot.corners].parent].votes = 0;
    return best;
}

/* Keeps within the values of the triangles that it is fitted to: beyond them may lie another
 * swatch. */
static void fit_attribute(const fitting *f, const face *own, const attribute *fitted, corner *three)
{
    const vela_fitter *fitter = f->fitter;
    vela_moments overlaps = {0};
    vela_vec3 sums[4] = {0}, total = {0};
    float lows[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    float highs[] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    const float *values = values_of(fitter->primitive, fitted, 0);
    for (uint32_t i = own->first_match; i != (uint32_t)NONE; i = f->nexts[i]) {
        const vela_spot *at = &f->matches[i].spot;
        if (fitted->first >= TANGENT && fitter->charts[*at->corners].parent != three->chart)
            continue;
        vela_moments_add(&overlaps, f->weights[i], 1);
        total = vela_vec3_add(total, f->weights[i]);
        for (int number = 0; number < fitted->width; number++) {
            float value = 0;
            for (int end = 0; end < 3; end++) {
                float known = values[(size_t)at->corners[end] * fitted->width + number];
                value += known * at->weights[end];
                lows[number] = VELA_MIN(lows[number], known);
                highs[number] = VELA_MAX(highs[number], known);
            }
            sums[number] = vela_vec3_add(sums[number], vela_vec3_scale(f->weights[i], value));
        }
    }
    float count = total.x + total.y + total.z;
    vela_moments inverse = vela_moments_invert(
        overlaps, fitted->first == NORMAL ? NORMAL_EVENNESS + 0.3f / count : EVENNESS);
    for (int number = 0; number < fitted->width; number++) {
        float mean = (sums[number].x + sums[number].y + sums[number].z) / count;
        vela_vec3 offsets = vela_moments_apply(
            &inverse, vela_vec3_subtract(sums[number], vela_vec3_scale(total, mean)));
        for (size_t i = 0; i < 3; i++)
            three[i].numbers[fitted->first + number] =
                fminf(fmaxf(mean + part_of(offsets, i), lows[number]), highs[number]);
    }
}

/* A face that was never seen keeps what its corners have. */
static void fit_corners(const fitting *f, size_t first)
{
    const vela_fitter *fitter = f->fitter;
    const face *own = &f->faces[first / 3];
    const uint32_t *sources = f->sources + first;
    corner *three = f->corners + first;
    bool seen = own->first_match != (uint32_t)NONE;
    uint32_t elected = seen ? elect_chart(f, own) : 0;
    for (size_t i = 0; i < 3; i++)
        three[i] = (corner){.weight = part_of(own->overlaps.rows[i], i) + 0.01f,
                            seen ? elected : fitter->charts[sources[i]].parent};
    for (const attribute *at = fitter->attributes;
         at < fitter->attributes + fitter->attribute_count; at++) {
        if (seen)
            fit_attribute(f, own, at, three);
        for (size_t i = 0; !seen && i < 3; i++)
            memcpy(three[i].numbers + at->first, values_of(fitter->primitive, at, sources[i]),
                   (size_t)at->width * sizeof(float));
    }
}

static bool are_within(const corner *a, const corner *b, int first, int end, float limit)
{
    float sum = 0;
    for (int i = first; i < end; i++)
        sum += (a->numbers[i] - b->numbers[i]) * (a->numbers[i] - b->numbers[i]);
    return sum <= limit * limit;
}

static bool are_alike(const corner *a, const corner *b)
{
    return are_within(a, b, NORMAL, COLOR, CREASE) &&
           are_within(a, b, COLOR, TANGENT, COLOR_STEP) && are_within(a, b, TANGENT, UV, 1) &&
           are_within(a, b, UV, NUMBER_COUNT, a->chart == b->chart ? UV_STEP : UV_STEP / 16);
}

/* Packs the corners into vertices, at the start of the same arrays. Returns how many there are. */
static uint32_t join_corners(const fitting *f)
{
    uint32_t count = 0, *indices = f->draft->indices;
    for (uint32_t i = 0; i < f->draft->index_count; i++) {
        corner added = f->corners[i];
        place *at = &f->places[f->place_numbers[i]];
        uint32_t vertex = at->first_vertex;
        while (vertex != (uint32_t)NONE && !are_alike(&f->corners[vertex], &added))
            vertex = f->corners[vertex].next;
        if (vertex == (uint32_t)NONE) {
            added.next = at->first_vertex;
            f->corners[vertex = at->first_vertex = count++] = added;
            f->sources[vertex] = f->sources[i];
            f->points[vertex] = vela_vec3_add(f->points[i], at->move);
        } else {
            corner *joined = &f->corners[vertex];
            joined->weight += added.weight;
            for (int number = 0; number < NUMBER_COUNT; number++)
                joined->numbers[number] += (added.numbers[number] - joined->numbers[number]) *
                                           (added.weight / joined->weight);
        }
        indices[i] = vertex;
    }
    return count;
}

static void write_vertex(const fitting *f, const vela_primitive *made, uint32_t vertex)
{
    const vela_fitter *fitter = f->fitter;
    vela_vec3 to = vela_confine(f->points[vertex], fitter->bounds);
    /* All the boxes hold its source, so no step undoes an earlier one. */
    for (size_t each = made->influence_count, i = vertex * each; i < (vertex + 1) * each; i++)
        if (made->weights[i] > 0)
            to = vela_confine(to, fitter->joint_bounds[made->joints[i]]);
    ((vela_vec3 *)made->positions)[vertex] = to;
    for (const attribute *at = fitter->attributes;
         at < fitter->attributes + fitter->attribute_count; at++)
        memcpy(values_of(made, at, vertex), f->corners[vertex].numbers + at->first,
               (size_t)at->width * sizeof(float));
    if (made->normals)
        ((vela_vec3 *)made->normals)[vertex] = vela_vec3_normalize(made->normals[vertex]);
}

static bool refit(fitting *f, vela_arena *scratch, uint32_t match_count)
{
    vela_arena *arena = f->fitter->arena;
    const vela_primitive *primitive = f->fitter->primitive;
    uint32_t count = f->draft->index_count;
    vela_vec3 *points = f->points = vela_arena_allocate(scratch, count, sizeof *points);
    uint32_t *sources = f->sources = vela_arena_allocate(arena, count, sizeof *sources);
    f->weights = vela_arena_allocate(scratch, match_count + 1, sizeof *f->weights);
    f->nexts = vela_arena_allocate(scratch, match_count + 1, sizeof *f->nexts);
    f->faces = vela_arena_allocate(scratch, count / 3, sizeof *f->faces);
    f->corners = vela_arena_allocate(scratch, count, sizeof *f->corners);
    f->place_numbers = vela_arena_allocate(scratch, count, sizeof *f->place_numbers);
    f->places = vela_arena_allocate(scratch, count, sizeof *f->places);
    if (!points || !sources || !f->weights || !f->nexts || !f->faces || !f->corners ||
        !f->place_numbers || !f->places)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = f->draft->vertices->positions[f->draft->indices[i]];
        sources[i] = vela_draft_source(f->draft, f->draft->indices[i]);
    }
    f->place_count = (uint32_t)meshopt_generateVertexRemap(f->place_numbers, NULL, count, points,
                                                           count, sizeof *points);
    take_matches(f, match_count, measure_faces(f) / 2);
    for (uint32_t i = 0; i < f->place_count; i++)
        f->places[i] = (place){.first_vertex = (uint32_t)NONE};
    if (!f->draft->sources)
        move_places(f);
    for (size_t first = 0; first < count; first += 3)
        fit_corners(f, first);
    uint32_t vertex_count = join_corners(f);
    const vela_primitive *made = vela_vertices_pick(arena, primitive, sources, vertex_count);
    for (uint32_t vertex = 0; made && vertex < vertex_count; vertex++)
        write_vertex(f, made, vertex);
    f->draft->vertices = made;
    f->draft->sources = sources;
    return made;
}

bool vela_fitter_refit(vela_fitter *fitter, vela_gallery *gallery, vela_draft *draft)
{
    uint32_t count;
    fitting f = {fitter, draft, vela_gallery_match(gallery, draft, &count)};
    vela_arena scratch = {fitter->arena->allocator};
    bool ok = refit(&f, &scratch, count);
    vela_arena_free(&scratch);
    return ok;
}

static void list_attribute(vela_fitter *fitter, const void *pointer, int first, int width)
{
    if (vela_pointer_at(pointer))
        fitter->attributes[fitter->attribute_count++] = (attribute){
            (size_t)((const char *)pointer - (const char *)fitter->primitive), first, width};
}

static bool bound_joints(vela_fitter *fitter)
{
    const vela_primitive *primitive = fitter->primitive;
    size_t each = primitive->influence_count, limit = vela_joint_limit(primitive);
    vela_box *boxes = fitter->joint_bounds =
        vela_arena_allocate(fitter->arena, limit, sizeof *boxes);
    for (size_t joint = 0; boxes && joint < limit; joint++)
        boxes[joint] = vela_box_empty();
    for (size_t i = 0; boxes && i < each * primitive->vertex_count; i++)
        if (primitive->weights[i] > 0)
            boxes[primitive->joints[i]] =
                vela_box_add_point(boxes[primitive->joints[i]], primitive->positions[i / each]);
    return boxes;
}

vela_fitter *vela_fitter_create(vela_arena *arena, const vela_primitive *primitive)
{
    vela_primitive mapped = *primitive;
    mapped.normals = NULL;
    mapped.tangents = mapped.colors = NULL;
    const uint32_t *joined = vela_primitive_weld(arena, &mapped, 0);
    vela_fitter *fitter = vela_arena_allocate(arena, 1, sizeof *fitter);
    chart *charts = vela_arena_allocate(arena, primitive->vertex_count, sizeof *charts);
    if (!joined || !fitter || !charts)
        return NULL;
    *fitter = (vela_fitter){arena, primitive, vela_box_empty(), .charts = charts};
    list_attribute(fitter, &primitive->normals, NORMAL, 3);
    list_attribute(fitter, &primitive->colors, COLOR, 4);
    list_attribute(fitter, &primitive->tangents, TANGENT, 4);
    for (int set = 0; set < VELA_UV_SETS; set++)
        list_attribute(fitter, &primitive->uvs[set], UV + 2 * set, 2);
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++)
        charts[vertex] = (chart){vertex};
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        uint32_t vertex = primitive->indices ? primitive->indices[i] : i;
        uint32_t root = chart_of(charts, joined[i - i % 3]);
        charts[chart_of(charts, joined[i])].parent = root;
        charts[chart_of(charts, vertex)].parent = root;
        fitter->bounds = vela_box_add_point(fitter->bounds, primitive->positions[vertex]);
    }
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++)
        charts[vertex].parent = chart_of(charts, vertex);
    return !primitive->influence_count || bound_joints(fitter) ? fitter : NULL;
}
