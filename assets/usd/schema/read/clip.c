/* Time-sampled transforms as a clip.
 *
 * USD interpolates each op, and a clip the transform that they come to. The two agree at the
 * samples, and keys are added between those until they nearly agree there too: a wheel that has two
 * samples, of 0 and 720 degrees, must still turn. */
#include "assets/usd/schema/read/reader.h"

#include <stdlib.h>

enum {
    DEEPEST_SPLIT = 12
};

#define TOLERANCE 1e-3f /* Radians; or for lengths, a share of how far they change or reach. */

typedef struct key {
    double time;
    vela_transform transform;
} key;

typedef struct sampling {
    vela_usd_reader *reader;
    vela_prim prim;
    bool is_top, is_sheared;
    VELA_ARRAY(double) times;
    VELA_ARRAY(key) keys;
} sampling;

static double root_number(const vela_usd_reader *reader, const char *field, double otherwise)
{
    return vela_usd_number(
        vela_prim_field(reader->stage, vela_stage_root(reader->stage), NULL, field), 0, otherwise);
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void list_times(sampling *work)
{
    vela_usd_reader *reader = work->reader;
    vela_usd_value order = vela_prim_get(reader->stage, work->prim, "xformOpOrder");
    for (uint32_t i = 0; i < order.count; i++) {
        const char *name = vela_usd_text(order, i, "");
        name += strncmp(name, "!invert!", strlen("!invert!")) == 0 ? strlen("!invert!") : 0;
        vela_property op = vela_prim_property(reader->stage, work->prim, name);
        vela_time_map map = op.samples_source.time;
        for (uint32_t at = 0; at < op.samples.count; at++) {
            double time = op.samples.samples[at].time * map.scale + map.offset;
            if (isfinite((float)time))
                vela_usd_need(reader,
                              vela_array_push(&reader->import->allocator, &work->times, time));
        }
    }
    if (work->times.count)
        qsort(work->times.items, work->times.count, sizeof(double), compare_times);
}

static key key_at(sampling *work, double time)
{
    vela_usd_pose pose = vela_usd_read_pose(work->reader, work->prim, time, work->is_top);
    work->is_sheared |= pose.is_sheared;
    vela_import_spend(work->reader->import, 1, sizeof(key), vela_usd_error(work->reader));
    return (key){time, pose.transform};
}

static bool is_on_line(vela_vec3 from, vela_vec3 to, vela_vec3 at, float amount)
{
    vela_vec3 whole = vela_vec3_subtract(to, from), part = vela_vec3_subtract(at, from);
    float miss = vela_vec3_length(vela_vec3_subtract(part, vela_vec3_scale(whole, amount)));
    return miss <= 10 * TOLERANCE * vela_vec3_length(whole) + 1e-6f * (1 + vela_vec3_length(at));
}

static bool is_between(const vela_transform *from, const vela_transform *to,
                       const vela_transform *at, float amount)
{
    vela_quat guess = vela_quat_slerp(from->rotation, to->rotation, amount);
    vela_quat miss =
        vela_quat_multiply((vela_quat){-guess.x, -guess.y, -guess.z, guess.w}, at->rotation);
    return 2 * vela_vec3_length((vela_vec3){miss.x, miss.y, miss.z}) <= TOLERANCE &&
           is_on_line(from->position, to->position, at->position, amount) &&
           is_on_line(from->scale, to->scale, at->scale, amount);
}

/* Adds the keys after `from`, up to `to`. No whole number of turns looks still at the golden
 * section, as an even number would in the middle. */
static void add_keys(sampling *work, key from, key to, int depth)
{
    const float amount = 0.381966f;
    if (depth < DEEPEST_SPLIT && !vela_usd_failed(work->reader)) {
        key probe = key_at(work, from.time + (to.time - from.time) * amount);
        if (!is_between(&from.transform, &to.transform, &probe.transform, amount)) {
            key middle = key_at(work, (from.time + to.time) / 2);
            add_keys(work, from, middle, depth + 1);
            add_keys(work, middle, to, depth + 1);
            return;
        }
    }
    vela_usd_need(work->reader, vela_array_push(&work->reader->import->allocator, &work->keys, to));
}

/* A track that never leaves the resting pose is left out, so that the game may drive it. */
static void add_track(const sampling *work, vela_track track, size_t offset,
                      const vela_transform *rest, vela_usd_tracks *tracks)
{
    size_t size = track.width * sizeof(float);
    bool moves = false;
    for (uint32_t i = 0; i < track.key_count; i++)
        moves |= memcmp((const char *)&work->keys.items[i].transform + offset,
                        (const char *)rest + offset, size) != 0;
    char *values = moves ? vela_usd_keep(work->reader, NULL, track.key_count, size) : NULL;
    for (uint32_t i = 0; values && i < track.key_count; i++)
        memcpy(values + i * size, (const char *)&work->keys.items[i].transform + offset, size);
    track.values = (const float *)values;
    if (values)
        vela_usd_need(work->reader,
                      vela_array_push(&work->reader->import->allocator, tracks, track));
}

static void add_tracks(const sampling *work, uint32_t node, vela_usd_tracks *tracks)
{
    vela_usd_reader *reader = work->reader;
    uint32_t count = work->keys.count;
    float *times = count ? vela_usd_keep(reader, NULL, count, sizeof *times) : NULL;
    if (!times)
        return;
    double start = root_number(reader, "startTimeCode", 0);
    for (uint32_t i = 0; i < count; i++)
        times[i] = (float)((work->keys.items[i].time - start) /
                           vela_stage_time_codes_per_second(reader->stage));
    vela_transform rest =
        vela_usd_read_pose(reader, work->prim, reader->time, work->is_top).transform;
    vela_track track = {node, VELA_TRACK_POSITION, VELA_INTERPOLATION_LINEAR, count, 3, times};
    add_track(work, track, offsetof(vela_transform, position), &rest, tracks);
    track.target = VELA_TRACK_SCALE;
    add_track(work, track, offsetof(vela_transform, scale), &rest, tracks);
    track.target = VELA_TRACK_ROTATION;
    track.width = 4;
    add_track(work, track, offsetof(vela_transform, rotation), &rest, tracks);
}

void vela_usd_read_tracks(vela_usd_reader *reader, vela_prim prim, bool is_top, uint32_t node,
                          vela_usd_tracks *tracks)
{
    sampling work = {reader, prim, is_top};
    list_times(&work);
    for (uint32_t i = 0; i < work.times.count && !vela_usd_failed(reader); i++) {
        if (i && work.times.items[i] == work.times.items[i - 1])
            continue;
        key next = key_at(&work, work.times.items[i]);
        add_keys(&work, i ? work.keys.items[work.keys.count - 1] : next, next,
                 i ? 0 : DEEPEST_SPLIT);
    }
    if (work.is_sheared)
        vela_usd_warn(reader, prim, "its animation has shear, which is left out");
    add_tracks(&work, node, tracks);
    vela_array_free(&reader->import->allocator, &work.times);
    vela_array_free(&reader->import->allocator, &work.keys);
}

void vela_usd_add_clip(vela_usd_reader *reader, const vela_usd_tracks *tracks, vela_prefab *prefab)
{
    if (!tracks->count)
        return;
    float last = 0;
    for (uint32_t i = 0; i < tracks->count; i++)
        last = fmaxf(last, tracks->items[i].times[tracks->items[i].key_count - 1]);
    float stated = (float)((root_number(reader, "endTimeCode", NAN) -
                            root_number(reader, "startTimeCode", 0)) /
                           vela_stage_time_codes_per_second(reader->stage));
    vela_clip clip = {stated > 0 && isfinite(stated) ? stated : last, tracks->count,
                      vela_usd_keep(reader, tracks->items, tracks->count, sizeof(vela_track))};
    vela_clip *kept = vela_usd_keep(reader, &clip, 1, sizeof clip);
    vela_asset asset =
        kept ? vela_import_add(reader->import, VELA_ASSET_CLIP, "timeline", kept, &reader->failure)
             : (vela_asset){0};
    prefab->clips = vela_usd_keep(reader, &asset, 1, sizeof asset);
    prefab->clip_count = 1;
}
