#include "bench/frame/workload.h"

#include <cglm/cglm.h>
#include <string.h>

#include "bench/harness/harness.h"

#define TREE_SPACING 16.0f
#define SHARE_IN_VIEW 0.3

static void add_vertex(frame_mesh *mesh, vela_vec3 axes, float latitude, float longitude)
{
    vela_vec3 unit = {sinf(latitude) * sinf(longitude), cosf(latitude),
                      sinf(latitude) * cosf(longitude)};
    mesh->positions[mesh->vertex_count] =
        (vela_vec3){unit.x * axes.x, unit.y * axes.y, unit.z * axes.z};
    mesh->normals[mesh->vertex_count++] =
        vela_vec3_normalize((vela_vec3){unit.x / axes.x, unit.y / axes.y, unit.z / axes.z});
}

static void add_triangle(frame_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

/* Rings of vertices between two poles make twice as many triangles as they have vertices. */
static void make_ellipsoid(frame_mesh *mesh, vela_vec3 axes, float triangles)
{
    uint32_t rings = (uint32_t)lroundf(sqrtf(triangles / 5));
    uint32_t sides = (uint32_t)lroundf(triangles / 2 / (float)rings);
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t side = 0; side < sides; side++)
            add_vertex(mesh, axes, VELA_PI * (ring + 1) / (rings + 1), 2 * VELA_PI * side / sides);
    }
    uint32_t top = mesh->vertex_count, bottom = top + 1, last_ring = top - sides;
    add_vertex(mesh, axes, 0, 0);
    add_vertex(mesh, axes, VELA_PI, 0);

    for (uint32_t side = 0; side < sides; side++) {
        uint32_t next = (side + 1) % sides;
        add_triangle(mesh, top, side, next);
        for (uint32_t upper = 0; upper < last_ring; upper += sides) {
            add_triangle(mesh, upper + side, upper + sides + side, upper + next);
            add_triangle(mesh, upper + next, upper + sides + side, upper + sides + next);
        }
        add_triangle(mesh, last_ring + side, bottom, last_ring + next);
    }
    mesh->radius = fmaxf(axes.x, fmaxf(axes.y, axes.z));
}

static vela_vec3 random_vector(uint64_t *random, float low, float high)
{
    vela_vec3 v;
    v.x = random_between(random, low, high);
    v.y = random_between(random, low, high);
    v.z = random_between(random, low, high);
    return v;
}

static uint32_t grid_side(const frame_workload *workload)
{
    return (uint32_t)ceil(sqrt(workload->tree_count));
}

static vela_vec3 on_ring(int ninth, float radius)
{
    float angle = 2 * VELA_PI * (float)ninth / 9;
    return (vela_vec3){radius * cosf(angle), 0, radius * sinf(angle)};
}

frame_object frame_workload_object(const frame_workload *workload, uint32_t tree, int place)
{
    frame_object object = {0};
    int branch = place / FRAME_BRANCH_OBJECTS, leaf = place % FRAME_BRANCH_OBJECTS;
    if (place == 0) {
        uint32_t side = grid_side(workload), row = tree / side, column = tree % side;
        float middle = (float)(side - 1) / 2;
        object.parent = -1;
        object.position.x = TREE_SPACING * ((float)column - middle);
        object.position.z = TREE_SPACING * ((float)row - middle);
    } else if (leaf == 0) {
        object.position = on_ring(branch, 5.8f);
    } else {
        object.parent = place - leaf;
        object.position = on_ring(leaf, branch == 0 ? 2.2f : 1.6f);
    }
    uint64_t seed = (uint64_t)tree * FRAME_TREE_OBJECTS + (uint64_t)place;
    uint64_t random = random_bits(&seed);
    object.position.y = random_between(&random, -1, 1);
    object.mesh = random_below(&random, FRAME_MESHES);
    object.material = random_below(&random, FRAME_MATERIALS);
    return object;
}

static void aim_camera(frame_workload *workload, vela_vec3 eye, vela_vec3 target, float near,
                       float far)
{
    workload->eye = eye;
    workload->target = target;
    workload->field_of_view = vela_radians(50);
    workload->near_distance = near;
    workload->far_distance = far;

    mat4 view, projection;
    glm_lookat((vec3){eye.x, eye.y, eye.z}, (vec3){target.x, target.y, target.z}, GLM_YUP, view);
    glm_perspective(workload->field_of_view, (float)FRAME_WIDTH / FRAME_HEIGHT,
                    workload->near_distance, workload->far_distance, projection);
    memcpy(&workload->view, view, sizeof view);
    memcpy(&workload->projection, projection, sizeof projection);
}

void frame_workload_go_to_street(frame_workload *workload)
{
    aim_camera(workload, (vela_vec3){0, 2, 0}, (vela_vec3){0, 2, -1}, 0.5f,
               TREE_SPACING * (float)(grid_side(workload) + 1));
}

void frame_workload_planes(const frame_workload *workload, vela_vec4 planes[6])
{
    vela_mat4 product = vela_mat4_multiply(&workload->projection, &workload->view);
    mat4 aligned;
    vec4 found[6];
    memcpy(aligned, &product, sizeof aligned);
    glm_frustum_planes(aligned, found);
    memcpy(planes, found, sizeof found);
}

static bool is_inside(const vela_vec4 planes[6], vela_vec3 point)
{
    for (int i = 0; i < 6; i++) {
        if (planes[i].x * point.x + planes[i].y * point.y + planes[i].z * point.z < -planes[i].w)
            return false;
    }
    return true;
}

/* A large grid is judged by one object in each `stride`, which shares no factor with a tree. */
static double share_in_view(const frame_workload *workload)
{
    vela_vec4 planes[6];
    frame_workload_planes(workload, planes);
    uint32_t count = workload->tree_count * FRAME_TREE_OBJECTS, stride = count / 200000 * 10 + 1;
    uint32_t tried = 0, inside = 0;
    for (uint32_t i = 0; i < count; i += stride, tried++) {
        vela_vec3 point = {0};
        for (int place = (int)(i % FRAME_TREE_OBJECTS); place >= 0;) {
            frame_object object = frame_workload_object(workload, i / FRAME_TREE_OBJECTS, place);
            point = vela_vec3_add(point, object.position);
            place = object.parent;
        }
        inside += is_inside(planes, point);
    }
    return (double)inside / tried;
}

frame_workload *frame_workload_create(uint32_t object_count)
{
    frame_workload *workload = bench_allocate(1, sizeof *workload);
    workload->tree_count = (object_count - 1) / FRAME_TREE_OBJECTS + 1;
    uint64_t random = 1;
    for (int i = 0; i < FRAME_MESHES; i++)
        make_ellipsoid(&workload->meshes[i], random_vector(&random, 0.35f, 0.6f),
                       12 * powf(500.0f / 12, (float)i / (FRAME_MESHES - 1)));
    for (int i = 0; i < FRAME_MATERIALS; i++)
        workload->colors[i] = random_vector(&random, 0.05f, 0.95f);
    workload->to_sun = vela_vec3_normalize((vela_vec3){0.5f, 0.8f, 0.3f});
    workload->sun = 0.85f;
    workload->ambient = 0.15f;

    float low = 0, high = 2 * TREE_SPACING * (float)grid_side(workload);
    for (int halving = 0; halving < 14; halving++) {
        float distance = (low + high) / 2;
        aim_camera(workload, (vela_vec3){0, 0.8f * distance, 0.6f * distance}, (vela_vec3){0},
                   distance / 4, distance * 4);
        *(share_in_view(workload) < SHARE_IN_VIEW ? &low : &high) = distance;
    }
    return workload;
}
