#include "render/skin/poses.h"

#include "base/containers/hash.h"
#include "render/frame/objects.h"
#include "render/shader/builtin.h"
#include "scene/animation/deform.h"

enum {
    UNIT = 16,
    MATRIX_UNITS = sizeof(vela_affine) / UNIT,
    SKELETONS_PER_TASK = 32,
    POSES_PER_TASK = 128,
};

/* As deform.glsl reads it. Words are of the geometry buffer, and are those of vertex zero of the
 * whole buffer, so that gl_VertexID can be added; they may wrap round. */
typedef struct header {
    uint32_t influences, padding[3];
    uint32_t weights, offsets, target_words, offset_words;
} header;

/* All that most skinned vertices need to find their matrices, so that they wait for one load. */
typedef struct place {
    uint32_t palette, last_joint, influence_count, header;
} place;

/* The first of a pose's weights only says how many follow: those that are not zero. */
typedef struct weight {
    uint32_t target_or_count;
    float amount;
    uint32_t padding[2];
} weight;

typedef struct skeleton {
    struct skeleton_key {
        vela_asset skin;
        uint64_t revision, hash; /* Of the skin, and of the joints. */
    } key;
    vela_node *joints;
    uint32_t count, users;
    vela_range units;
    bool outdated, changed; /* Since the last update, and by it. */
} skeleton;

/* Its units hold a header for each piece, and then its weights. */
typedef struct pose {
    vela_node node;
    uint32_t skeleton;
    vela_range units;
    bool outdated;
} pose;

static const vela_allocator *allocator_of(const vela_objects *objects)
{
    return &objects->catalog->allocator;
}

static skeleton *skeleton_at(const vela_poses *poses, uint32_t number)
{
    return vela_table_at(&poses->skeletons, number);
}

static pose *pose_at(const vela_poses *poses, uint32_t number)
{
    return vela_table_at(&poses->poses, number);
}

static void *edit_units(vela_poses *poses, uint32_t first, uint32_t count)
{
    return vela_mirror_edit(&poses->values, (size_t)first * UNIT, (size_t)count * UNIT);
}

static bool take_units(vela_objects *objects, uint64_t count, vela_range *units, vela_error *error)
{
    vela_poses *poses = &objects->poses;
    return vela_ranges_take(allocator_of(objects), &poses->ranges, count, units, error) &&
           (vela_mirror_reserve(allocator_of(objects), &poses->values,
                                (size_t)poses->ranges.end * UNIT) ||
            vela_fail_memory(error));
}

static vela_listeners *listen_to(vela_objects *objects, vela_node node)
{
    vela_poses *poses = &objects->poses;
    while (poses->listeners.count <= vela_vertex_index(node))
        if (!vela_array_push(allocator_of(objects), &poses->listeners, (vela_listeners){0}))
            return NULL;
    return &poses->listeners.items[vela_vertex_index(node)];
}

/* Skeletons */

static bool link_joint(vela_objects *objects, vela_node joint, uint32_t number)
{
    vela_poses *poses = &objects->poses;
    vela_listeners *listeners = listen_to(objects, joint);
    if (!listeners ||
        !vela_array_reserve(allocator_of(objects), &poses->links, poses->links.count + 2))
        return false;
    vela_joint_link *links = poses->links.items;
    if (!poses->links.count)
        links[poses->links.count++] = (vela_joint_link){0};
    uint32_t link = links[0].next;
    if (link)
        links[0].next = links[link].next;
    else
        link = poses->links.count++;
    links[link] = (vela_joint_link){number, listeners->first_link};
    listeners->first_link = link;
    return true;
}

static void unlink_joint(vela_poses *poses, vela_node joint, uint32_t number)
{
    vela_joint_link *links = poses->links.items;
    uint32_t *to = &poses->listeners.items[vela_vertex_index(joint)].first_link;
    while (links[*to].skeleton != number)
        to = &links[*to].next;
    uint32_t link = *to;
    *to = links[link].next;
    links[link].next = links[0].next;
    links[0].next = link;
}

static void leave_skeleton(vela_objects *objects, uint32_t number)
{
    vela_poses *poses = &objects->poses;
    skeleton *left = skeleton_at(poses, number);
    if (--left->users)
        return;
    for (uint32_t i = 0; i < left->count; i++)
        unlink_joint(poses, left->joints[i], number);
    vela_ranges_release(&poses->ranges, left->units);
    vela_free(allocator_of(objects), left->joints);
    vela_table_remove(&poses->skeletons, number);
}

/* A joint that is gone from the start leaves its vertices with the node. */
static bool fill_skeleton(vela_objects *objects, uint32_t number, const vela_node_skin *skin,
                          vela_node node, vela_error *error)
{
    skeleton *made = skeleton_at(&objects->poses, number);
    if (!(made->joints = vela_allocate(allocator_of(objects), skin->count, sizeof *made->joints)))
        return vela_fail_memory(error);
    if (!take_units(objects, (uint64_t)skin->count * MATRIX_UNITS, &made->units, error))
        return false;
    vela_affine *palette = edit_units(&objects->poses, made->units.first, made->units.count);
    vela_affine world = vela_node_world(objects->scene, node);
    for (; made->count < skin->count; made->count++) {
        palette[made->count] = world;
        if (!link_joint(objects, made->joints[made->count] = skin->joints[made->count], number))
            return vela_fail_memory(error);
    }
    return made->outdated = true;
}

static bool join_skeleton(vela_objects *objects, pose *user, const vela_node_skin *skin,
                          vela_error *error)
{
    vela_table *table = &objects->poses.skeletons;
    struct skeleton_key key = {skin->skin,
                               vela_asset_revision(objects->catalog->assets, skin->skin),
                               vela_hash_bytes(skin->joints, skin->count * sizeof *skin->joints)};
    if (!(user->skeleton = vela_table_find(table, &key)) &&
        !(user->skeleton = vela_table_add(allocator_of(objects), table, &key)))
        return vela_fail_memory(error);
    return skeleton_at(&objects->poses, user->skeleton)->users++ ||
           fill_skeleton(objects, user->skeleton, skin, user->node, error);
}

static void update_skeletons(void *user, uint32_t first, uint32_t end)
{
    vela_objects *objects = user;
    vela_poses *poses = &objects->poses;
    for (uint32_t number = first;
         (number = vela_table_next(&poses->skeletons, number)) && number <= end;) {
        skeleton *at = skeleton_at(poses, number);
        const vela_skin *skin =
            at->outdated ? vela_asset_skin(objects->catalog->assets, at->key.skin) : NULL;
        at->changed = at->outdated;
        at->outdated = false;
        if (skin)
            vela_skin_palette(objects->scene, at->joints, skin->inverse_binds,
                              VELA_MIN(at->count, skin->joint_count),
                              edit_units(poses, at->units.first, at->units.count));
    }
}

/* Poses */

static const vela_node_skin *skin_of(const vela_objects *objects, vela_node node)
{
    return vela_component_get(vela_scene_graph(objects->scene), node, objects->poses.skins);
}

uint64_t vela_poses_features(const vela_objects *objects, vela_node node, const vela_piece *piece)
{
    if (!piece->reach)
        return 0;
    return (piece->reach->joint_count && skin_of(objects, node) ? VELA_FEATURE_SKINNED : 0) |
           (piece->reach->target_count ? VELA_FEATURE_MORPHED : 0);
}

static const vela_mesh_version *mesh_of(const vela_objects *objects, const pose *posed)
{
    uint32_t mesh = objects->nodes.items[vela_vertex_index(posed->node)].mesh;
    return &vela_catalog_mesh(objects->catalog, mesh)->drawn;
}

static uint32_t weights_unit(const pose *posed, const vela_mesh_version *mesh)
{
    return posed->units.first + mesh->piece_count * (uint32_t)(sizeof(header) / UNIT);
}

static place make_place(const vela_poses *poses, const pose *posed, const vela_part *part,
                        uint32_t header_unit)
{
    const skeleton *bones = posed->skeleton ? skeleton_at(poses, posed->skeleton) : NULL;
    return (place){bones ? bones->units.first : 0, bones ? bones->count - 1 : 0,
                   part->more_influences, header_unit};
}

static header make_header(const pose *posed, const vela_mesh_version *mesh, const vela_part *part)
{
    uint32_t influence_words = part->more_influences * VELA_INFLUENCE_WORDS;
    return (header){
        .influences = vela_part_influences(part) - part->first_vertex * influence_words,
        .weights = weights_unit(posed, mesh),
        .offsets = vela_part_offsets(part) - part->first_vertex * part->offset_words,
        .target_words = part->vertex_count * part->offset_words,
        .offset_words = part->offset_words,
    };
}

static bool fill_pose(vela_objects *objects, pose *posed, vela_error *error)
{
    vela_poses *poses = &objects->poses;
    const vela_mesh_version *mesh = mesh_of(objects, posed);
    const vela_node_skin *skin = skin_of(objects, posed->node);
    uint32_t header_units = sizeof(header) / UNIT;
    uint64_t units =
        (uint64_t)mesh->piece_count * header_units + 1 + mesh->pieces->part.target_count;
    if ((skin && !join_skeleton(objects, posed, skin, error)) ||
        !take_units(objects, units, &posed->units, error))
        return false;
    for (uint32_t number = objects->nodes.items[vela_vertex_index(posed->node)].first; number;
         number = objects->items[number].next) {
        uint32_t piece = vela_objects_batch(objects, number)->key.primitive;
        const vela_part *part = &mesh->pieces[piece].part;
        uint32_t unit = posed->units.first + piece * header_units;
        if (!vela_mirror_reserve(allocator_of(objects), &poses->places,
                                 (number + 1) * sizeof(place)))
            return vela_fail_memory(error);
        *(place *)vela_mirror_edit(&poses->places, number * sizeof(place), sizeof(place)) =
            make_place(poses, posed, part, unit);
        *(header *)edit_units(poses, unit, header_units) = make_header(posed, mesh, part);
        if (part->more_influences || part->target_count)
            poses->shapes_end = VELA_MAX(poses->shapes_end, vela_part_end(part));
    }
    return posed->outdated = poses->any_outdated = true;
}

bool vela_poses_add(vela_objects *objects, vela_node node, vela_error *error)
{
    vela_poses *poses = &objects->poses;
    vela_listeners *listeners = listen_to(objects, node);
    if (!listeners ||
        !(listeners->pose = vela_table_add(allocator_of(objects), &poses->poses, &node)))
        return vela_fail_memory(error);
    poses->count++;
    if (fill_pose(objects, pose_at(poses, listeners->pose), error))
        return true;
    vela_poses_remove(objects, vela_vertex_index(node));
    return false;
}

static uint32_t pose_of(const vela_poses *poses, uint32_t node)
{
    return node < poses->listeners.count ? poses->listeners.items[node].pose : 0;
}

void vela_poses_remove(vela_objects *objects, uint32_t node)
{
    vela_poses *poses = &objects->poses;
    uint32_t number = pose_of(poses, node);
    if (!number)
        return;
    const pose *posed = pose_at(poses, number);
    if (posed->skeleton)
        leave_skeleton(objects, posed->skeleton);
    vela_ranges_release(&poses->ranges, posed->units);
    vela_table_remove(&poses->poses, number);
    poses->listeners.items[node].pose = 0;
    if (!--poses->count)
        poses->shapes_end = 0;
}

/* Tested first, so that threads can share its cache line. */
static void raise_flag(bool *flag)
{
    if (!__atomic_load_n(flag, __ATOMIC_RELAXED))
        __atomic_store_n(flag, true, __ATOMIC_RELAXED);
}

void vela_poses_note_moves(vela_poses *poses, const vela_vertex *nodes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (vela_vertex_index(nodes[i]) >= poses->listeners.count)
            continue;
        vela_listeners listeners = poses->listeners.items[vela_vertex_index(nodes[i])];
        if (listeners.pose)
            pose_at(poses, listeners.pose)->outdated = true;
        for (uint32_t link = listeners.first_link; link; link = poses->links.items[link].next)
            raise_flag(&skeleton_at(poses, poses->links.items[link].skeleton)->outdated);
        if (listeners.pose | listeners.first_link)
            raise_flag(&poses->any_outdated);
    }
}

static void write_weights(weight *list, const float *weights, uint32_t count)
{
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (weights[i] != 0)
            list[++listed] = (weight){i, weights[i]};
    list[0] = (weight){listed};
}

static void update_pose(vela_objects *objects, const pose *posed)
{
    vela_poses *poses = &objects->poses;
    const vela_mesh_version *mesh = mesh_of(objects, posed);
    const skeleton *bones = posed->skeleton ? skeleton_at(poses, posed->skeleton) : NULL;
    uint32_t target_count = mesh->pieces->part.target_count, count = 0;
    const float *weights =
        target_count ? vela_node_weights(objects->scene, posed->node, &count) : NULL;
    count = VELA_MIN(count, target_count);
    if (target_count && posed->outdated)
        write_weights(edit_units(poses, weights_unit(posed, mesh), 1 + count), weights, count);

    for (uint32_t number = objects->nodes.items[vela_vertex_index(posed->node)].first; number;
         number = objects->items[number].next) {
        const vela_piece *piece = &mesh->pieces[vela_objects_batch(objects, number)->key.primitive];
        if (!piece->reach)
            continue;
        vela_box offsets = vela_reach_offsets(piece->reach, weights, count);
        if (bones && piece->reach->joint_count) {
            const vela_affine *palette =
                (const vela_affine *)(poses->values.bytes + (size_t)bones->units.first * UNIT);
            const vela_affine *leader =
                &palette[VELA_MIN(piece->reach->joints[0].joint, bones->count - 1)];
            vela_objects_place(objects, number,
                               vela_centered_box_of(vela_reach_skinned(piece->reach, offsets,
                                                                       palette, bones->count)),
                               vela_world_is_mirrored(leader));
        } else {
            vela_affine world = vela_node_world(objects->scene, posed->node);
            vela_box box = vela_box_transform(vela_box_offset(piece->bounds, offsets), &world);
            vela_objects_place(
                objects, number,
                vela_centered_box_of(vela_world_is_drawn(&world) ? box : vela_box_empty()),
                vela_world_is_mirrored(&world));
        }
    }
}

static void update_poses(void *user, uint32_t first, uint32_t end)
{
    vela_objects *objects = user;
    const vela_poses *poses = &objects->poses;
    for (uint32_t number = first;
         (number = vela_table_next(&poses->poses, number)) && number <= end;) {
        pose *posed = pose_at(poses, number);
        if (posed->outdated || (posed->skeleton && skeleton_at(poses, posed->skeleton)->changed))
            update_pose(objects, posed);
        posed->outdated = false;
    }
}

void vela_poses_update(vela_objects *objects, vela_jobs *jobs)
{
    vela_poses *poses = &objects->poses;
    if (!poses->count)
        return;
    for (vela_run run = vela_query_begin(poses->changed_weights); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            uint32_t number = pose_of(poses, vela_vertex_index(run.vertices[i]));
            if (number)
                pose_at(poses, number)->outdated = poses->any_outdated = true;
        }
    }
    if (!poses->any_outdated)
        return;
    poses->any_outdated = false;
    vela_parallel_for(jobs, poses->skeletons.last, SKELETONS_PER_TASK, update_skeletons, objects);
    vela_parallel_for(jobs, poses->poses.last, POSES_PER_TASK, update_poses, objects);
}

bool vela_poses_start(vela_objects *objects, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(objects->scene);
    vela_poses *poses = &objects->poses;
    *poses = (vela_poses){.skins = vela_component_find(graph, VELA_SKIN_COMPONENT),
                          .weights = vela_component_find(graph, VELA_WEIGHTS_COMPONENT),
                          .poses = {sizeof(pose), sizeof(vela_node)},
                          .skeletons = {sizeof(skeleton), sizeof(struct skeleton_key)}};
    vela_query_desc changed = {.terms = {{poses->weights, .changed = true}}, .ungrouped = true};
    return (poses->changed_weights = vela_query_create(graph, &changed, error));
}

void vela_poses_free(vela_objects *objects)
{
    const vela_allocator *allocator = allocator_of(objects);
    vela_poses *poses = &objects->poses;
    for (uint32_t number = 0; (number = vela_table_next(&poses->skeletons, number));)
        vela_free(allocator, skeleton_at(poses, number)->joints);
    vela_query_destroy(poses->changed_weights);
    vela_table_free(allocator, &poses->poses);
    vela_table_free(allocator, &poses->skeletons);
    vela_array_free(allocator, &poses->listeners);
    vela_array_free(allocator, &poses->links);
    vela_array_free(allocator, &poses->ranges.holes);
    vela_mirror_free(allocator, &poses->values);
    vela_mirror_free(allocator, &poses->places);
}
