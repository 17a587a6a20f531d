/* Runs a scene's emitters: says when their particles are born, and keeps the clouds. */
#include "scene/particles/particles.h"

#include "base/containers/hash.h"
#include "scene/scene.h"

#include <math.h>

/* A birth this near to the end of a frame is left to the next, so that rounding in the sum of the
 * frames' lengths does not decide. Seconds. */
#define EARLY 1e-6

enum {
    CLOUDS_PER_TASK = 64
};

/* A source's turn in a frame. */
typedef struct turn {
    vela_particle_source *source;
    vela_cloud *cloud;
    double start, end;
    vela_emitter_pose from; /* At `start`. The cloud's is at `end`. */
    bool turns;
    vela_vec3 velocity;
} turn;

static vela_particles *particles_of(vela_scene *scene, vela_error *error)
{
    if (scene->particles)
        return scene->particles;
    const vela_scene_components *builtins = &scene->builtins;
    vela_query_desc desc = {{{builtins->emitter}, {builtins->disabled, VELA_WITHOUT}},
                            .ungrouped = true};
    vela_particles *particles =
        vela_allocate_zeroed(&scene->graph->allocator, 1, sizeof *particles);
    if (!particles)
        vela_fail_memory(error);
    else if (!(particles->query = vela_query_create(scene->graph, &desc, error)))
        vela_free(&scene->graph->allocator, particles);
    else
        scene->particles = particles;
    return scene->particles;
}

const vela_particles *vela_scene_particles(const vela_scene *scene)
{
    return scene->particles;
}

void vela_particles_destroy(vela_scene *scene)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    vela_particles *particles = scene->particles;
    if (!particles)
        return;
    for (uint32_t i = 0; i < particles->clouds.count; i++)
        vela_array_free(allocator, &particles->clouds.items[i].puffs);
    vela_array_free(allocator, &particles->clouds);
    vela_array_free(allocator, &particles->sources);
    vela_array_free(allocator, &particles->source_of);
    vela_free(allocator, particles);
}

/* A transform that is not finite, or is flat, gives a scale of zero. */
static vela_emitter_pose pose_of(const vela_scene *scene, vela_node node)
{
    vela_affine world = vela_node_world(scene, node);
    vela_transform nearest;
    vela_affine_to_transform(&world, &nearest);
    vela_emitter_pose pose = {nearest.position, vela_affine_largest_scale(&world),
                              nearest.rotation};
    float sum = pose.position.x + pose.position.y + pose.position.z + pose.scale + pose.rotation.w;
    return isfinite(sum) ? pose : (vela_emitter_pose){.rotation.w = 1};
}

static uint32_t take_seed(vela_particles *particles, const vela_emitter *emitter)
{
    return vela_hash_integer(emitter->seed ? emitter->seed
                                           : UINT64_C(1) << 32 | particles->seeds++);
}

static vela_particle_source *find_source(const vela_particles *particles, vela_node node)
{
    uint32_t slot = vela_vertex_index(node);
    uint32_t number = slot < particles->source_of.count ? particles->source_of.items[slot] : 0;
    vela_particle_source *source = number ? &particles->sources.items[number - 1] : NULL;
    return source && source->node.id == node.id ? source : NULL;
}

/* It has room for a puff. NULL if memory is short. */
static vela_cloud *add_cloud(vela_scene *scene, const vela_emitter *emitter, vela_node node,
                             vela_emitter_pose pose)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    vela_particles *particles = scene->particles;
    if (particles->cloud_count == particles->clouds.count &&
        !vela_array_push(allocator, &particles->clouds, (vela_cloud){0}))
        return NULL;
    vela_cloud *cloud = &particles->clouds.items[particles->cloud_count];
    if (!vela_array_reserve(allocator, &cloud->puffs, 1))
        return NULL;
    particles->cloud_count++;
    cloud->puffs.count = 0;
    *cloud = (vela_cloud){vela_emitter_settings(emitter), node, pose, cloud->puffs,
                          .layers = emitter->layers ? emitter->layers : VELA_LAYER_DEFAULT};
    return cloud;
}

static void follow_node(const vela_scene *scene, vela_cloud *cloud)
{
    if (!vela_vertex_exists(scene->graph, cloud->node))
        return;
    uint32_t layers = vela_node_visible_layers(scene, cloud->node);
    cloud->layers = layers && cloud->settings.layers ? cloud->settings.layers : layers;
    if (cloud->settings.local && !cloud->fed)
        cloud->pose = pose_of(scene, cloud->node);
}

/* Bursts with no source */

static bool burst(vela_scene *scene, const vela_emitter *emitter, vela_node node,
                  vela_emitter_pose pose, uint32_t count, vela_error *error)
{
    vela_emitter once = *emitter;
    once.rate = once.burst_interval = 0;
    once.burst = count;
    vela_particles *particles = NULL;
    if (!vela_emitter_check(scene, &once, error) || !(particles = particles_of(scene, error)))
        return false;
    vela_cloud *cloud = add_cloud(scene, emitter, node, pose);
    if (!cloud)
        return vela_fail_memory(error);
    vela_cloud_add(cloud, &(vela_puff){particles->clock, 0, count, take_seed(particles, emitter), 0,
                                       pose, pose.rotation});
    follow_node(scene, cloud); /* It may be gone by the next step. */
    vela_cloud_age(cloud, particles->clock);
    return true;
}

bool vela_particles_burst(vela_scene *scene, const vela_emitter *emitter, vela_vec3 position,
                          uint32_t count, vela_error *error)
{
    if (!emitter || !isfinite(position.x + position.y + position.z))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a burst needs an emitter, and a position that is finite");
    return burst(scene, emitter, (vela_node){0},
                 (vela_emitter_pose){position, 1, vela_quat_identity()}, count, error);
}

bool vela_node_burst(vela_scene *scene, vela_node node, uint32_t count, vela_error *error)
{
    const vela_emitter *emitter = vela_component_get(scene->graph, node, scene->builtins.emitter);
    return emitter ? burst(scene, emitter, node, pose_of(scene, node), count, error)
                   : vela_fail(error, VELA_ERROR_NOT_FOUND,
                               "the node to burst from is gone, or has no emitter");
}

/* Sources */

static vela_particle_source *add_source(vela_scene *scene, vela_node node,
                                        const vela_emitter *emitter)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    vela_particles *particles = scene->particles;
    uint32_t slot = vela_vertex_index(node);
    if (!vela_array_reserve(allocator, &particles->source_of, (size_t)slot + 1) ||
        !vela_array_reserve(allocator, &particles->sources, particles->sources.count + 1))
        return NULL;
    vela_cloud *cloud = add_cloud(scene, emitter, node, pose_of(scene, node));
    if (!cloud)
        return NULL;
    while (particles->source_of.count <= slot)
        particles->source_of.items[particles->source_of.count++] = 0;
    cloud->fed = true;
    double start = particles->clock - (emitter->prewarm ? cloud->settings.lifetime : 0);
    vela_particle_source *source = &particles->sources.items[particles->sources.count++];
    *source = (vela_particle_source){
        node,           *emitter,         particles->cloud_count - 1, take_seed(particles, emitter),
        .start = start, .reached = start, .next_burst = start};
    particles->source_of.items[slot] = particles->sources.count;
    return source;
}

static bool differ(const vela_emitter *a, const vela_emitter *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false alarm only costs a cloud. */
    return memcmp(a, b, sizeof *a) != 0;
}

/* Particles that are already born stay in the old cloud, and so keep their settings. */
static bool follow_edit(vela_scene *scene, vela_particle_source *source,
                        const vela_emitter *emitter)
{
    vela_particles *particles = scene->particles;
    vela_emitter settings = vela_emitter_settings(emitter);
    const vela_cloud *old = &particles->clouds.items[source->cloud];
    if (differ(&settings, &old->settings)) {
        vela_cloud *cloud = add_cloud(scene, emitter, source->node, old->pose);
        if (!cloud)
            return false;
        cloud->fed = true;
        particles->clouds.items[source->cloud].fed = false;
        source->cloud = particles->cloud_count - 1;
    }
    if (emitter->seed != source->given.seed)
        source->seed = take_seed(particles, emitter);
    if ((emitter->burst_interval > 0) != (source->given.burst_interval > 0))
        source->next_burst = emitter->burst_interval > 0 ? particles->clock : INFINITY;
    source->given = *emitter;
    return true;
}

static vela_emitter_pose pose_at(const turn *t, double time)
{
    float share = t->end > t->start ? (float)((time - t->start) / (t->end - t->start)) : 0;
    vela_emitter_pose pose = t->cloud->pose;
    pose.position =
        vela_vec3_add(t->from.position, vela_vec3_scale(t->velocity, (float)(time - t->start)));
    if (t->turns)
        pose.rotation = vela_quat_slerp(t->from.rotation, pose.rotation, share);
    return pose;
}

static bool bear(const vela_allocator *allocator, const turn *t, vela_puff puff)
{
    vela_cloud *cloud = t->cloud;
    if (!vela_array_reserve(allocator, &cloud->puffs, cloud->puffs.count + 1))
        return false;
    puff.pose = pose_at(t, puff.birth);
    puff.last_rotation = pose_at(t, puff.birth + (puff.count - 1) * puff.interval).rotation;
    puff.velocity = t->velocity;
    vela_cloud_add(cloud, &puff);
    return true;
}

/* `until` is the end of the turn, or of the emitter's duration. */
static bool stream(const vela_allocator *allocator, const turn *t, double until)
{
    vela_particle_source *source = t->source;
    double rate =
        source->given.rate + source->given.rate_per_metre * (double)vela_vec3_length(t->velocity);
    double lifetime = t->cloud->settings.lifetime, span = until - t->start;
    /* A node may move at any speed, so the limit is kept by thinning its trail. */
    if (rate > source->given.rate)
        rate = fmin(rate, fmax(source->given.rate, VELA_MAX_PARTICLES / lifetime));
    if (rate == 0 || span <= 0)
        return true;
    double count = fmax(ceil((span - EARLY) * rate - source->owed), 0);
    double dead = fmin(fmax(floor((t->end - lifetime - t->start) * rate - source->owed), 0), count);
    vela_puff puff = {t->start + fmax((source->owed + dead) / rate, -EARLY), 1 / rate,
                      (uint32_t)(count - dead), source->seed,
                      source->streamed + (uint32_t)fmod(dead, 0x1p32)};
    if (puff.count && !bear(allocator, t, puff))
        return false;
    source->streamed = puff.serial + puff.count;
    source->owed += count - span * rate;
    return true;
}

static bool throw_bursts(const vela_allocator *allocator, const turn *t, double until)
{
    vela_particle_source *source = t->source;
    uint32_t count = source->given.burst;
    double interval = source->given.burst_interval > 0 ? source->given.burst_interval : INFINITY;
    double missed = floor((t->end - t->cloud->settings.lifetime - source->next_burst) / interval);
    if (missed > 0) {
        source->next_burst += missed * interval;
        source->thrown += count * (uint32_t)fmod(missed, 0x1p32);
    }
    while (source->next_burst < until - EARLY || source->next_burst == source->start) {
        vela_puff puff = {source->next_burst, 0, count, ~source->seed, source->thrown};
        if (count && !bear(allocator, t, puff))
            return false;
        source->thrown += count;
        source->next_burst += interval;
    }
    return true;
}

static bool take_turn(vela_scene *scene, vela_particle_source *source, double end)
{
    vela_cloud *cloud = &scene->particles->clouds.items[source->cloud];
    turn t = {source, cloud, source->reached, end, cloud->pose};
    cloud->pose = pose_of(scene, source->node);
    if (source->teleported || t.from.scale == 0 || cloud->pose.scale == 0 || end <= t.start)
        t.from = cloud->pose;
    else
        t.velocity = vela_vec3_scale(vela_vec3_subtract(cloud->pose.position, t.from.position),
                                     (float)(1 / (end - t.start)));
    const vela_quat *a = &t.from.rotation, *b = &cloud->pose.rotation;
    t.turns = a->x != b->x || a->y != b->y || a->z != b->z || a->w != b->w;
    source->teleported = false;
    source->reached = end;
    double until =
        source->given.duration > 0 ? fmin(end, source->start + source->given.duration) : end;
    return throw_bursts(&scene->graph->allocator, &t, until) &&
           stream(&scene->graph->allocator, &t, until);
}

static bool run_emitter(vela_scene *scene, vela_node node, const vela_emitter *emitter, double end,
                        vela_error *error)
{
    vela_particle_source *source = find_source(scene->particles, node);
    bool changed = !source || differ(emitter, &source->given);
    vela_error fault;
    bool faulty = changed ? !vela_emitter_check(scene, emitter, &fault) : source->faulty;
    /* A fault stops it, and it starts anew once that is mended. */
    if (!source || source->faulty != faulty)
        source = add_source(scene, node, faulty ? &(vela_emitter){0} : emitter);
    else if (changed && !faulty && !follow_edit(scene, source, emitter))
        source = NULL;
    if (!source)
        return vela_fail_memory(error);
    source->seen = true;
    source->faulty = faulty;
    if (!faulty)
        return take_turn(scene, source, end) || vela_fail_memory(error);
    if (changed)
        vela_scene_warn(scene, node, &fault);
    source->given = *emitter;
    return true;
}

static void drop_unseen_sources(vela_particles *particles)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < particles->sources.count; i++) {
        vela_particle_source *source = &particles->sources.items[i];
        uint32_t *number = &particles->source_of.items[vela_vertex_index(source->node)];
        if (!source->seen) {
            particles->clouds.items[source->cloud].fed = false;
            *number = *number == i + 1 ? 0 : *number; /* A new node may have the slot. */
            continue;
        }
        source->seen = false;
        if (kept != i)
            particles->sources.items[kept] = *source;
        *number = ++kept;
    }
    particles->sources.count = kept;
}

static void age_range(void *user, uint32_t first, uint32_t end)
{
    const vela_scene *scene = user;
    const vela_particles *particles = scene->particles;
    for (uint32_t i = first; i < end; i++) {
        vela_cloud *cloud = &particles->clouds.items[i];
        follow_node(scene, cloud);
        vela_cloud_age(cloud, particles->clock);
    }
}

/* An emitter that swerves leaves a puff in each frame, so ageing can be most of the work. */
static void age_clouds(vela_scene *scene)
{
    vela_particles *particles = scene->particles;
    vela_parallel_for(scene->jobs, particles->cloud_count, CLOUDS_PER_TASK, age_range, scene);
    for (uint32_t i = particles->cloud_count; i--;) {
        vela_cloud *cloud = &particles->clouds.items[i];
        if (cloud->count || cloud->fed)
            continue;
        vela_cloud dead = *cloud, *last = &particles->clouds.items[--particles->cloud_count];
        *cloud = *last;
        *last = dead;
        if (cloud->fed)
            find_source(particles, cloud->node)->cloud = i;
    }
}

bool vela_particles_step(vela_scene *scene, float dt, vela_error *error)
{
    if (!scene->particles && !vela_component_count(scene->graph, scene->builtins.emitter))
        return true;
    vela_particles *particles = particles_of(scene, error);
    if (!particles)
        return false;
    double end = particles->clock + (dt > 0 && isfinite(dt) ? dt : 0);
    bool ok = true;
    for (vela_run run = vela_query_begin(particles->query); vela_run_next(&run);) {
        const vela_emitter *emitters = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++)
            if (!emitters[i].stopped)
                ok &= run_emitter(scene, run.vertices[i], &emitters[i], end, ok ? error : NULL);
    }
    particles->clock = end;
    drop_unseen_sources(particles);
    age_clouds(scene);
    return ok;
}

void vela_particles_teleport(vela_scene *scene, vela_node node)
{
    for (vela_node at = node; scene->particles && at.id;
         at = vela_vertex_next_within(scene->graph, node, at)) {
        vela_particle_source *source = find_source(scene->particles, at);
        if (source)
            __atomic_store_n(&source->teleported, true, __ATOMIC_RELAXED);
    }
}

uint64_t vela_particles_count(const vela_scene *scene, vela_node node)
{
    uint64_t count = 0;
    for (uint32_t i = 0; scene->particles && i < scene->particles->cloud_count; i++) {
        const vela_cloud *cloud = &scene->particles->clouds.items[i];
        count += !node.id || cloud->node.id == node.id ? cloud->count : 0;
    }
    return count;
}

void vela_particles_clear(vela_scene *scene)
{
    vela_particles *particles = scene->particles;
    if (particles)
        particles->cloud_count = particles->sources.count = particles->source_of.count =
            particles->seeds = 0;
}
