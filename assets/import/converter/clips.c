/* Assimp animates the pieces of a node one by one. Here they are multiplied out at each key. */
#include "assets/import/converter/converter.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* How often the time between two keys may be halved, where a pivot bends a node's path. */
    MOST_HALVINGS = 5,
};

typedef struct clip {
    converter *model;
    double start, end, ticks_per_second;
    json_list samplers, channels;
} clip;

typedef VELA_ARRAY(double) moments;

typedef struct motion {
    const node *item;
    const struct aiNodeAnim *channels[PIECE_COUNT];
    moments times;
    VELA_ARRAY(vela_transform) poses;
} motion;

/* Each of Assimp's keys starts with its time. */
static double time_of(const void *keys, size_t size, size_t index)
{
    return *(const double *)((const char *)keys + index * size);
}

typedef struct span {
    size_t from, to;
    float amount;
} span;

static span find_span(const void *keys, size_t size, size_t count, double time)
{
    size_t from = 0, to = count - 1;
    while (to - from > 1)
        *(time_of(keys, size, (from + to) / 2) <= time ? &from : &to) = (from + to) / 2;
    double start = time_of(keys, size, from), length = time_of(keys, size, to) - start;
    return (span){from, to, length > 0 ? (float)fmin(fmax((time - start) / length, 0), 1) : 0};
}

static vela_vec3 mix(vela_vec3 from, vela_vec3 to, float amount)
{
    return vela_vec3_add(from, vela_vec3_scale(vela_vec3_subtract(to, from), amount));
}

static vela_vec3 vector_at(const struct aiVectorKey *keys, size_t count, double time)
{
    span at = find_span(keys, sizeof *keys, count, time);
    return mix(vec3_of(keys[at.from].mValue), vec3_of(keys[at.to].mValue), at.amount);
}

static vela_quat quat_of(struct aiQuaternion q)
{
    return vela_quat_normalize((vela_quat){q.x, q.y, q.z, q.w});
}

static void sample(const struct aiNodeAnim *channel, double time, vela_transform *out)
{
    if (channel->mNumPositionKeys)
        out->position = vector_at(channel->mPositionKeys, channel->mNumPositionKeys, time);
    if (channel->mNumScalingKeys)
        out->scale = vector_at(channel->mScalingKeys, channel->mNumScalingKeys, time);
    if (channel->mNumRotationKeys) {
        const struct aiQuatKey *keys = channel->mRotationKeys;
        span at = find_span(keys, sizeof *keys, channel->mNumRotationKeys, time);
        out->rotation =
            vela_quat_slerp(quat_of(keys[at.from].mValue), quat_of(keys[at.to].mValue), at.amount);
    }
}

/* Keys for a whole chain hold its post-rotation where the inverse belongs. They may also have
 * traded two minus signs of the scale for a half turn, which must be undone first. */
static void mend_whole(const node *item, vela_transform *key)
{
    vela_vec3 rest = item->pieces[PIECE_SCALING].scale, scale = key->scale;
    bool x = rest.x * scale.x < 0, y = rest.y * scale.y < 0, z = rest.z * scale.z < 0;
    if (x + y + z == 2) {
        key->rotation = vela_quat_multiply(key->rotation, (vela_quat){!x, !y, !z, 0});
        key->scale =
            (vela_vec3){x ? -scale.x : scale.x, y ? -scale.y : scale.y, z ? -scale.z : scale.z};
    }
    vela_quat inverse = item->pieces[PIECE_POST_ROTATION].rotation;
    key->rotation = vela_quat_multiply(key->rotation, vela_quat_multiply(inverse, inverse));
}

static vela_transform pose_at(const converter *model, const motion *moves, double time)
{
    vela_transform pieces[PIECE_COUNT];
    for (int i = 0; i < PIECE_COUNT; i++) {
        pieces[i] =
            moves->channels[PIECE_WHOLE] ? vela_transform_identity() : moves->item->pieces[i];
        if (moves->channels[i])
            sample(moves->channels[i], time, &pieces[i]);
    }
    if (moves->channels[PIECE_WHOLE])
        mend_whole(moves->item, &pieces[PIECE_WHOLE]);
    return local_transform(model, moves->item, pieces);
}

static void add_times(moments *times, const void *keys, size_t size, size_t count)
{
    for (size_t i = 0; i < count; i++)
        push(times, time_of(keys, size, i));
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Leaves them ascending, distinct, and from the start of the clip to its end. */
static void settle_times(const clip *take, moments *times)
{
    push(times, take->start);
    push(times, take->end);
    qsort(times->items, times->count, sizeof(double), compare_times);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        double time = fmin(fmax(times->items[i], take->start), take->end);
        if (!kept || time - times->items[kept - 1] > 1e-5 * take->ticks_per_second)
            times->items[kept++] = time;
    }
    times->count = kept;
}

/* Adds a key, after any that it takes to follow the way there. */
static void add_pose(const converter *model, motion *moves, double time, int halvings)
{
    vela_transform pose = pose_at(model, moves, time);
    if (moves->poses.count) {
        vela_transform last = moves->poses.items[moves->poses.count - 1];
        double middle = (moves->times.items[moves->times.count - 1] + time) / 2;
        vela_vec3 miss = vela_vec3_subtract(pose_at(model, moves, middle).position,
                                            mix(last.position, pose.position, 0.5f));
        if (halvings < MOST_HALVINGS &&
            vela_vec3_length(miss) > 1e-6f + 1e-4f * vela_vec3_length(pose.position)) {
            add_pose(model, moves, middle, halvings + 1);
            add_pose(model, moves, time, halvings + 1);
            return;
        }
        vela_quat a = last.rotation, b = pose.rotation;
        if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0)
            pose.rotation = (vela_quat){-b.x, -b.y, -b.z, -b.w};
    }
    push(&moves->times, time);
    push(&moves->poses, pose);
}

/* Keys inside a stretch that holds still are left out. `stride` is in bytes. */
static void write_track(clip *take, int node_index, const char *path, const moments *times,
                        const void *values, size_t stride, uint32_t width)
{
    size_t size = width * sizeof(float), count = 0;
    float *seconds = allocate(times->count, sizeof *seconds), *kept = allocate(times->count, size);
    for (uint32_t i = 0; i < times->count; i++) {
        const char *value = (const char *)values + i * stride;
        if (i && i + 1 < times->count && memcmp(value, value - stride, size) == 0 &&
            memcmp(value, value + stride, size) == 0)
            continue;
        seconds[count] = (float)((times->items[i] - take->start) / take->ticks_per_second);
        memcpy(kept + count++ * width, value, size);
    }
    glb *out = &take->model->out;
    uint32_t element = strcmp(path, "weights") == 0 ? 1 : width;
    int input = glb_accessor(out, GLB_FLOAT, 1, seconds, count);
    int output = glb_accessor(out, GLB_FLOAT, element, kept, count * width / element);
    json_add(&take->channels, "{'sampler':%d,'target':{'node':%d,'path':'%s'}}",
             json_add(&take->samplers, "{'input':%d,'output':%d}", input, output), node_index,
             path);
    free(seconds);
    free(kept);
}

static void write_motion(clip *take, int index, motion *moves)
{
    moments keys = {0};
    for (int i = 0; i < PIECE_COUNT; i++) {
        const struct aiNodeAnim *at = moves->channels[i];
        if (!at)
            continue;
        add_times(&keys, at->mPositionKeys, sizeof *at->mPositionKeys, at->mNumPositionKeys);
        add_times(&keys, at->mRotationKeys, sizeof *at->mRotationKeys, at->mNumRotationKeys);
        add_times(&keys, at->mScalingKeys, sizeof *at->mScalingKeys, at->mNumScalingKeys);
    }
    settle_times(take, &keys);
    for (uint32_t i = 0; i < keys.count; i++)
        add_pose(take->model, moves, keys.items[i], 0);
    const vela_transform *poses = moves->poses.items;
    write_track(take, index, "translation", &moves->times, &poses->position, sizeof *poses, 3);
    write_track(take, index, "rotation", &moves->times, &poses->rotation, sizeof *poses, 4);
    write_track(take, index, "scale", &moves->times, &poses->scale, sizeof *poses, 3);
    free(keys.items);
    free(moves->times.items);
    free(moves->poses.items);
}

static void write_motions(clip *take, const struct aiAnimation *source)
{
    converter *model = take->model;
    motion *motions = allocate(model->nodes.count, sizeof *motions);
    for (unsigned i = 0; i < source->mNumChannels; i++) {
        const char *name = source->mChannels[i]->mNodeName.data;
        size_t length;
        piece which = piece_named(name, &length);
        int index = find_node(model, name, length);
        if (index >= 0 && which != PIECE_COUNT) {
            motions[index].item = &model->nodes.items[index];
            motions[index].channels[which] = source->mChannels[i];
        }
    }
    for (uint32_t i = 0; i < model->nodes.count; i++)
        if (motions[i].item)
            write_motion(take, (int)i, &motions[i]);
    free(motions);
}

/* Each of Assimp's keys holds only the targets whose own curves have a key at that time. */
static void write_weights(clip *take, const struct aiMeshMorphAnim *source)
{
    const char *name = source->mName.data, *star = strrchr(name, '*');
    int index = find_node(take->model, name, star ? (size_t)(star - name) : strlen(name));
    uint32_t width =
        index < 0 ? 0 : morph_target_count(take->model, &take->model->nodes.items[index]);
    if (!width)
        return;
    moments times = {0};
    add_times(&times, source->mKeys, sizeof *source->mKeys, source->mNumKeys);
    settle_times(take, &times);
    float *weights = allocate(times.count, width * sizeof *weights);
    for (uint32_t target = 0; target < width; target++) {
        VELA_ARRAY(struct aiVectorKey) curve = {0};
        for (const struct aiMeshMorphKey *key = source->mKeys;
             key < source->mKeys + source->mNumKeys; key++)
            for (unsigned k = 0; k < key->mNumValuesAndWeights; k++)
                if (key->mValues[k] == target)
                    push(&curve, (struct aiVectorKey){key->mTime, {(float)key->mWeights[k]}});
        for (uint32_t i = 0; curve.count && i < times.count; i++)
            weights[(size_t)i * width + target] =
                vector_at(curve.items, curve.count, times.items[i]).x;
        free(curve.items);
    }
    write_track(take, index, "weights", &times, weights, width * sizeof *weights, width);
    free(weights);
    free(times.items);
}

/* Assimp finds no length for a take that states none and only morphs. */
static void measure_morphs(clip *take, const struct aiAnimation *source)
{
    take->start = INFINITY;
    take->end = -INFINITY;
    for (unsigned i = 0; i < source->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *channel = source->mMorphMeshChannels[i];
        for (unsigned k = 0; k < channel->mNumKeys; k++) {
            take->start = fmin(take->start, channel->mKeys[k].mTime);
            take->end = fmax(take->end, channel->mKeys[k].mTime);
        }
    }
    if (take->end < take->start)
        take->start = take->end = 0;
}

void write_clips(converter *model)
{
    for (unsigned i = 0; i < model->scene->mNumAnimations; i++) {
        const struct aiAnimation *source = model->scene->mAnimations[i];
        clip take = {model, 0, source->mDuration, source->mTicksPerSecond};
        if (!(take.ticks_per_second > 0))
            fail("its frame rate is not a positive number");
        if (take.end < 0)
            measure_morphs(&take, source);
        write_motions(&take, source);
        for (unsigned k = 0; k < source->mNumMorphMeshChannels; k++)
            write_weights(&take, source->mMorphMeshChannels[k]);
        json_add(&model->out.animations, "{'name':%s,'samplers':[%s],'channels':[%s]}",
                 json_string(source->mName.data), json_items(&take.samplers),
                 json_items(&take.channels));
    }
}
