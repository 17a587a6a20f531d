#include "render/particles/swarm.h"

#include <math.h>

enum {
    CLOUDS_PER_TASK = 64,
    CROWD = 16384,         /* Particles in one cloud. */
    MOST_CLOUDS = 1 << 19, /* In view: a flock's number has so many bits in a particle's key. */
};

bool vela_swarm_need_content(const vela_scene *scene, vela_catalog *catalog, vela_error *error)
{
    const vela_particles *particles = vela_scene_particles(scene);
    for (uint32_t i = 0; particles && i < particles->cloud_count; i++) {
        const vela_emitter *settings = &particles->clouds.items[i].settings;
        if (settings->mesh.id && vela_asset_mesh(catalog->assets, settings->mesh) &&
            !vela_catalog_find_mesh(catalog, settings->mesh, error))
            return false;
        if (settings->texture.id && vela_asset_texture(catalog->assets, settings->texture) &&
            !vela_catalog_find_texture(catalog, settings->texture, VELA_TEXTURE_PREMULTIPLIED,
                                       error))
            return false;
    }
    return true;
}

static uint32_t mesh_record(const vela_catalog *catalog, const vela_cloud *cloud)
{
    return cloud->settings.mesh.id ? vela_catalog_known_mesh(catalog, cloud->settings.mesh) : 0;
}

/* How far a particle of size one reaches from its middle. Zero if it has nothing to show yet. */
static float shape_reach(const vela_catalog *catalog, const vela_cloud *cloud)
{
    if (!cloud->settings.mesh.id)
        return !cloud->settings.texture.id ||
                       vela_asset_texture(catalog->assets, cloud->settings.texture)
                   ? sqrtf(0.5f)
                   : 0;
    uint32_t number = mesh_record(catalog, cloud);
    const vela_mesh_record *record = number ? vela_catalog_mesh(catalog, number) : NULL;
    const vela_content_item *item =
        record ? vela_content_graph_item(&catalog->content, record->vertex) : NULL;
    float reach = 0;
    for (uint32_t i = 0; item && item->resident && i < record->drawn.piece_count; i++) {
        vela_box box = record->drawn.pieces[i].bounds;
        vela_vec3 corner = {fmaxf(-box.min.x, box.max.x), fmaxf(-box.min.y, box.max.y),
                            fmaxf(-box.min.z, box.max.z)};
        reach = fmaxf(reach, vela_vec3_length(corner));
    }
    return reach;
}

static bool is_in_view(const vela_frustum *frustum, vela_box box, float margin)
{
    for (const vela_vec4 *plane = frustum->planes; plane < frustum->planes + 6; plane++) {
        vela_vec3 normal = {plane->x, plane->y, plane->z};
        vela_vec3 corner = {normal.x > 0 ? box.max.x + margin : box.min.x - margin,
                            normal.y > 0 ? box.max.y + margin : box.min.y - margin,
                            normal.z > 0 ? box.max.z + margin : box.min.z - margin};
        if (vela_vec3_dot(normal, corner) + plane->w < 0)
            return false;
    }
    return true;
}

static float largest_size(const vela_cloud *cloud)
{
    const vela_emitter *settings = &cloud->settings;
    return VELA_MAX(settings->size, VELA_MAX(settings->middle_size, settings->end_size)) *
           cloud->scale;
}

bool vela_swarm_cull(vela_swarm *swarm, const vela_scene *scene, const vela_catalog *catalog,
                     const vela_viewpoint *viewpoint, bool culling, vela_error *error)
{
    const vela_particles *particles = vela_scene_particles(scene);
    const vela_allocator *allocator = &catalog->allocator;
    size_t clouds = particles ? particles->cloud_count : 0, puffs = 0;
    swarm->keys.count = swarm->flocks.count = swarm->count = 0;
    for (uint32_t i = 0; i < clouds; i++)
        puffs += particles->clouds.items[i].puffs.count;
    if (!puffs)
        return true;
    /* Room for all to be in view, so that turning the camera allocates nothing. */
    if (!vela_array_reserve(allocator, &swarm->keys, 2 * clouds) ||
        !vela_array_reserve(allocator, &swarm->flocks, clouds) ||
        !vela_array_reserve(allocator, &swarm->styles, clouds) ||
        !vela_array_reserve(allocator, &swarm->puffs, puffs) ||
        !vela_array_reserve(allocator, &swarm->starts, puffs))
        return vela_fail_memory(error);

    uint32_t seen = 0;
    uint64_t count = 0;
    for (uint32_t i = 0; i < clouds; i++) {
        const vela_cloud *cloud = &particles->clouds.items[i];
        if (!cloud->count || !(cloud->layers & viewpoint->layers))
            continue;
        float margin = shape_reach(catalog, cloud) * largest_size(cloud);
        if (margin == 0 || (culling && !is_in_view(&viewpoint->frustum, cloud->bounds, margin)))
            continue;
        vela_vec3 middle =
            vela_vec3_scale(vela_vec3_add(cloud->bounds.min, cloud->bounds.max), 0.5f);
        swarm->keys.items[seen++] = (vela_sort_item){vela_depth_key(middle, viewpoint->back), i};
        count += cloud->count;
    }
    if (count > VELA_MAX_PARTICLES || seen > MOST_CLOUDS)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "%llu particles of %u emitters and bursts are in view, and the limits are "
                         "%u and %u",
                         (unsigned long long)count, seen, VELA_MAX_PARTICLES, MOST_CLOUDS);
    vela_sort(swarm->keys.items, swarm->keys.items + seen, seen);
    swarm->keys.count = seen;
    return true;
}

static vela_swarm_style style_of(const vela_emitter *s, const vela_assets *assets, uint32_t slot)
{
    const vela_texture *texture = slot ? vela_asset_texture(assets, s->texture) : NULL;
    vela_vec3 extent = {s->radius, s->shape == VELA_EMITTER_SPHERE ? s->radius : 0, s->radius};
    return (vela_swarm_style){
        {s->color, s->middle_color, s->end_color},
        {s->size, s->middle_size, s->end_size},
        s->size_variation,
        s->shape == VELA_EMITTER_BOX ? vela_vec3_scale(s->box, 0.5f) : extent,
        s->lifetime,
        s->direction,
        cosf(s->spread),
        s->gravity,
        s->drag,
        s->lifetime_variation,
        s->speed,
        s->speed_variation,
        s->brightness_variation,
        s->turbulence,
        s->spin,
        s->fade_in,
        s->fade_out,
        s->stretch,
        s->billow,
        s->softness,
        s->frame_rate,
        s->additive * VELA_STYLE_ADDITIVE | s->lit * VELA_STYLE_LIT | s->flat * VELA_STYLE_FLAT |
            (s->mesh.id ? VELA_STYLE_MESH : 0) | slot * VELA_STYLE_SLOT |
            s->shape * VELA_STYLE_SHAPE,
        .grid = s->columns | s->rows << 16,
        .cell = texture ? texture->width / s->columns | texture->height / s->rows << 16 : 0};
}

/* Gives the slot of a cloud's texture, and zero if it has none. False if the cloud does not fit. */
static bool join(vela_flock *flock, const vela_cloud *cloud, uint32_t mesh, uint32_t *slot)
{
    const vela_emitter *settings = &cloud->settings;
    bool sorted = flock->sorted || !settings->additive;
    bool crowded = flock->crowded || (settings->additive && cloud->count > CROWD);
    bool textured = settings->texture.id && !mesh;
    uint32_t place = 0;
    while (place < flock->texture_count && flock->textures[place].id != settings->texture.id)
        place++;
    if (flock->mesh != mesh || (mesh && flock->asset.id != settings->mesh.id) ||
        (sorted && crowded) || (textured && place == VELA_SWARM_TEXTURES) ||
        (mesh && flock->clouds.count && flock->sorted == settings->additive))
        return false;
    if (textured && place == flock->texture_count)
        flock->textures[flock->texture_count++] = settings->texture;
    *slot = textured ? place + 1 : 0;
    flock->sorted = sorted;
    flock->crowded = crowded;
    flock->clouds.count++;
    return true;
}

static void make_flocks(vela_swarm *swarm, const vela_particles *particles,
                        const vela_catalog *catalog, vela_draw_call *call)
{
    vela_range clouds = {call->first_command, call->command_count};
    vela_flock *flock = NULL;
    call->first_command = swarm->flocks.count;
    for (uint32_t i = clouds.first; i < clouds.first + clouds.count; i++) {
        const vela_cloud *cloud = &particles->clouds.items[swarm->keys.items[i].payload];
        uint32_t mesh = mesh_record(catalog, cloud), slot = 0;
        while (!flock || !join(flock, cloud, mesh, &slot)) {
            flock = &swarm->flocks.items[swarm->flocks.count++];
            *flock = (vela_flock){{i}, .mesh = mesh, .asset = cloud->settings.mesh};
        }
        swarm->styles.items[i] = style_of(&cloud->settings, catalog->assets, slot);
        swarm->styles.items[i].flock = swarm->flocks.count - 1;
    }
    call->command_count = swarm->flocks.count - call->first_command;
}

/* Where a cloud's particles and puffs start, as a key and a payload. Sorting is done with this half
 * of the keys' room. */
static vela_sort_item *place_of(const vela_swarm *swarm, uint32_t key)
{
    return &swarm->keys.items[swarm->keys.count + key];
}

static void place_flock(vela_swarm *swarm, const vela_particles *particles, vela_flock *flock)
{
    flock->particles.first = swarm->count;
    for (uint32_t key = flock->clouds.first; key < flock->clouds.first + flock->clouds.count;
         key++) {
        const vela_cloud *cloud = &particles->clouds.items[swarm->keys.items[key].payload];
        *place_of(swarm, key) = (vela_sort_item){swarm->count, swarm->puffs.count};
        swarm->count += cloud->count;
        swarm->starts.count = swarm->puffs.count += cloud->puffs.count;
    }
    flock->particles.count = swarm->count - flock->particles.first;
}

typedef struct writing {
    vela_swarm *swarm;
    const vela_particles *particles;
    vela_vec3 eye;
} writing;

static void write_puffs(void *user, uint32_t first, uint32_t end)
{
    const writing *w = user;
    vela_swarm *swarm = w->swarm;
    double clock = w->particles->clock;
    for (uint32_t key = first; key < end; key++) {
        const vela_cloud *cloud = &w->particles->clouds.items[swarm->keys.items[key].payload];
        uint32_t start = (uint32_t)place_of(swarm, key)->key;
        uint32_t at = (uint32_t)place_of(swarm, key)->payload;
        for (uint32_t i = 0; i < cloud->puffs.count; i++) {
            vela_puff puff = vela_cloud_living(cloud, &cloud->puffs.items[i], clock);
            swarm->starts.items[at + i] = start;
            swarm->puffs.items[at + i] =
                (vela_swarm_puff){vela_vec3_subtract(puff.pose.position, w->eye),
                                  puff.pose.scale,
                                  vela_vec3_scale(puff.velocity, (float)puff.interval),
                                  (float)(clock - puff.birth),
                                  vela_vec3_scale(puff.velocity, cloud->settings.inherit),
                                  (float)puff.interval,
                                  puff.pose.rotation,
                                  puff.last_rotation,
                                  puff.count,
                                  puff.seed,
                                  puff.serial,
                                  key};
            start += puff.count;
        }
    }
}

static void count_draws(const vela_flock *flock, const vela_catalog *catalog,
                        vela_render_statistics *statistics)
{
    const vela_mesh_version *mesh =
        flock->mesh ? &vela_catalog_mesh(catalog, flock->mesh)->drawn : NULL;
    for (uint32_t i = 0; i < (mesh ? mesh->piece_count : 1); i++) {
        uint64_t triangles = mesh ? vela_swarm_level(&mesh->pieces[i]).index_count / 3 : 2;
        statistics->draw_calls += triangles > 0;
        statistics->triangles += triangles * flock->particles.count;
    }
}

void vela_swarm_gather(vela_swarm *swarm, const vela_scene *scene, const vela_catalog *catalog,
                       const vela_viewpoint *viewpoint, vela_queues *queues, vela_jobs *jobs)
{
    if (!swarm->keys.count)
        return;
    const vela_particles *particles = vela_scene_particles(scene);
    vela_queue *queue = vela_queues_at(queues, VELA_ALPHA_BLEND);
    for (uint32_t i = 0; i < queue->calls.count; i++)
        if (!queue->calls.items[i].state)
            make_flocks(swarm, particles, catalog, &queue->calls.items[i]);
    swarm->styles.count = swarm->keys.count;
    swarm->puffs.count = swarm->starts.count = 0;
    vela_flock *flocks = swarm->flocks.items, *end = flocks + swarm->flocks.count;
    for (vela_flock *flock = flocks; flock < end; flock++)
        if (flock->sorted)
            place_flock(swarm, particles, flock);
    swarm->sorted_count = swarm->count;
    for (vela_flock *flock = flocks; flock < end; flock++) {
        if (!flock->sorted)
            place_flock(swarm, particles, flock);
        count_draws(flock, catalog, &queues->statistics);
    }
    vela_parallel_for(jobs, swarm->keys.count, CLOUDS_PER_TASK, write_puffs,
                      &(writing){swarm, particles, viewpoint->eye});
}

void vela_swarm_free(const vela_allocator *allocator, vela_swarm *swarm)
{
    vela_array_free(allocator, &swarm->keys);
    vela_array_free(allocator, &swarm->flocks);
    vela_array_free(allocator, &swarm->styles);
    vela_array_free(allocator, &swarm->puffs);
    vela_array_free(allocator, &swarm->starts);
}
