/* A cloud's puffs: joining them, retiring them, and bounding their particles. */
#include "scene/particles/particles.h"

#include <math.h>

/* How far from its true place a particle may be born, as a share of its size, if that saves a
 * puff. */
#define SLACK 0.02f

static vela_vec3 place_after(const vela_puff *puff, double seconds)
{
    return vela_vec3_add(puff->pose.position, vela_vec3_scale(puff->velocity, (float)seconds));
}

static bool is_near(vela_vec3 a, vela_vec3 b, float distance)
{
    vela_vec3 gap = vela_vec3_subtract(a, b);
    return vela_vec3_dot(gap, gap) <= distance * distance;
}

static bool is_same_turn(vela_quat a, vela_quat b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) + fabsf(a.w - b.w) < 1e-4f;
}

static bool continues(const vela_emitter *settings, const vela_puff *last, const vela_puff *next)
{
    double since = next->birth - last->birth, until = since + (next->count - 1) * next->interval;
    if (last->seed != next->seed || last->serial + last->count != next->serial ||
        last->count > UINT32_MAX / 4 || fabs(since - last->count * last->interval) > 1e-5 ||
        fabs(until - (last->count + next->count - 1) * last->interval) > 1e-5)
        return false;
    float slack = SLACK * fmaxf(settings->size, settings->middle_size) * next->pose.scale;
    return settings->local ||
           (last->pose.scale == next->pose.scale &&
            is_same_turn(last->pose.rotation, next->pose.rotation) &&
            is_same_turn(last->pose.rotation, next->last_rotation) &&
            is_near(place_after(last, since), next->pose.position, slack) &&
            is_near(place_after(last, until), place_after(next, until - since), slack) &&
            (settings->inherit == 0 ||
             is_near(last->velocity, next->velocity,
                     slack / fabsf(settings->inherit * settings->lifetime))));
}

void vela_cloud_add(vela_cloud *cloud, const vela_puff *puff)
{
    uint32_t count = cloud->puffs.count;
    if (count && continues(&cloud->settings, &cloud->puffs.items[count - 1], puff))
        cloud->puffs.items[count - 1].count += puff->count;
    else
        cloud->puffs.items[cloud->puffs.count++] = *puff;
}

static uint32_t dead_count(const vela_puff *puff, double born_by)
{
    if (puff->birth > born_by)
        return 0;
    if (puff->interval == 0)
        return puff->count;
    return (uint32_t)fmin(floor((born_by - puff->birth) / puff->interval) + 1, puff->count);
}

vela_puff vela_cloud_living(const vela_cloud *cloud, const vela_puff *puff, double clock)
{
    vela_puff living = *puff;
    uint32_t dead = dead_count(puff, clock - cloud->settings.lifetime);
    if (dead && dead < puff->count) {
        living.birth += dead * puff->interval;
        living.serial += dead;
        living.pose.position = place_after(puff, dead * puff->interval);
        living.pose.rotation = vela_quat_slerp(puff->pose.rotation, puff->last_rotation,
                                               (float)dead / (float)(puff->count - 1));
    }
    living.count -= dead;
    if (living.count == 1) /* At a tiny rate, it would not fit a float. */
        living.interval = 0;
    if (cloud->settings.local) {
        living.pose = cloud->pose;
        living.last_rotation = cloud->pose.rotation;
        living.velocity = (vela_vec3){0};
    }
    return living;
}

/* As in particle_motion.glsl: what a particle's first velocity, and gravity, are multiplied by. */
static vela_vec2 travel(float drag, float age)
{
    float slowing = drag * age;
    if (slowing < 0.02f)
        return (vela_vec2){age * (1 - slowing / 2), age * age * (0.5f - slowing / 6)};
    float coasted = -expm1f(-slowing) / drag;
    return (vela_vec2){coasted, (age - coasted) / drag};
}

static void sweep(vela_box *box, vela_vec3 by)
{
    box->min = vela_vec3_add(box->min,
                             (vela_vec3){VELA_MIN(by.x, 0), VELA_MIN(by.y, 0), VELA_MIN(by.z, 0)});
    box->max = vela_vec3_add(box->max,
                             (vela_vec3){VELA_MAX(by.x, 0), VELA_MAX(by.y, 0), VELA_MAX(by.z, 0)});
}

static void widen(vela_box *box, vela_vec3 middle, float radius)
{
    vela_vec3 corner = {radius, radius, radius};
    box->min = vela_vec3_add(box->min, vela_vec3_subtract(middle, corner));
    box->max = vela_vec3_add(box->max, vela_vec3_add(middle, corner));
}

/* What is the same for all of a cloud's puffs, at a scale of one. */
typedef struct reach {
    float coasting;  /* Seconds' worth of the first velocity. */
    vela_vec3 ahead; /* The middle of a ball that holds all throws... */
    float aimed;     /* ...and its radius. */
    float any_way;   /* The radius of one about the origin. */
} reach;

static reach reach_of(const vela_emitter *settings, float coasting)
{
    float born = settings->radius + vela_vec3_length(settings->box) / 2;
    float thrown = settings->speed * coasting, spread = 1.25f - cosf(settings->spread);
    reach found = {coasting, .any_way = born + fabsf(thrown)};
    bool narrow = spread < 1 && vela_vec3_dot(settings->direction, settings->direction) > 0;
    found.ahead = vela_vec3_scale(settings->direction, narrow ? thrown / 2 : 0);
    found.aimed = narrow ? born + fabsf(thrown) * sqrtf(spread) : found.any_way;
    return found;
}

static vela_box bound_puff(const vela_emitter *settings, const reach *r, const vela_puff *puff)
{
    vela_box box = {puff->pose.position, puff->pose.position};
    sweep(&box, vela_vec3_scale(puff->velocity, (float)((puff->count - 1) * puff->interval)));
    sweep(&box, vela_vec3_scale(puff->velocity, settings->inherit * r->coasting));
    if (is_same_turn(puff->pose.rotation, puff->last_rotation))
        widen(&box,
              vela_vec3_scale(vela_quat_rotate(puff->pose.rotation, r->ahead), puff->pose.scale),
              r->aimed * puff->pose.scale);
    else
        widen(&box, (vela_vec3){0}, r->any_way * puff->pose.scale);
    return box;
}

void vela_cloud_age(vela_cloud *cloud, double clock)
{
    const vela_emitter *settings = &cloud->settings;
    double oldest = clock;
    for (uint32_t i = 0; i < cloud->puffs.count; i++)
        oldest = VELA_MIN(oldest, cloud->puffs.items[i].birth);
    vela_vec2 far = travel(settings->drag, fminf((float)(clock - oldest), settings->lifetime));
    reach r = reach_of(settings, far.x);

    uint32_t kept = 0;
    uint64_t count = 0;
    cloud->bounds = vela_box_empty();
    cloud->scale = 0;
    for (uint32_t i = 0; i < cloud->puffs.count; i++) {
        vela_puff living = vela_cloud_living(cloud, &cloud->puffs.items[i], clock);
        if (!living.count)
            continue;
        cloud->puffs.items[kept++] = cloud->puffs.items[i];
        count += living.count;
        cloud->scale = VELA_MAX(cloud->scale, living.pose.scale);
        cloud->bounds = vela_box_union(cloud->bounds, bound_puff(settings, &r, &living));
    }
    cloud->puffs.count = kept;
    cloud->count = (uint32_t)VELA_MIN(count, UINT32_MAX);
    if (kept) {
        sweep(&cloud->bounds, vela_vec3_scale(settings->gravity, far.y));
        widen(&cloud->bounds, (vela_vec3){0}, settings->turbulence * cloud->scale);
    }
}
