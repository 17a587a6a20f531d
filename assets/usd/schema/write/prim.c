/* What a node has, as the attributes of a prim. */
#include "assets/usd/schema/lenses.h"
#include "assets/usd/schema/write/writer.h"

#include <math.h>

static bool differ(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) != 0;
}

uint32_t vela_usd_ops_between(const vela_transform *a, const vela_transform *b)
{
    return differ(&a->position, &b->position, sizeof a->position) * VELA_USD_POSITION |
           differ(&a->rotation, &b->rotation, sizeof a->rotation) * VELA_USD_ROTATION |
           differ(&a->scale, &b->scale, sizeof a->scale) * VELA_USD_SCALE;
}

const char *const VELA_USD_OPS[] = {"xformOp:translate", "xformOp:orient", "xformOp:scale",
                                    "xformOp:transform"};

void vela_usd_put_ops(vela_usd_writer *writer, const vela_transform *transform, uint32_t ops)
{
    vela_quat turn = transform->rotation;
    const vela_usd_value values[] = {
        vela_usd_single(VELA_USD_FLOAT3, &transform->position),
        vela_usd_single(VELA_USD_QUATF, (float[]){turn.w, turn.x, turn.y, turn.z}),
        vela_usd_single(VELA_USD_FLOAT3, &transform->scale),
    };
    for (int i = 0; i < 3; i++)
        if (ops >> i & 1)
            vela_usd_put(writer, VELA_USD_OPS[i], values[i]);
}

void vela_usd_put_order(vela_usd_writer *writer, uint32_t ops, bool ignores_parent)
{
    const char *order[5] = {"!resetXformStack!"};
    uint32_t count = ignores_parent;
    for (int i = 0; i < 4; i++)
        if (ops >> i & 1)
            order[count++] = VELA_USD_OPS[i];
    if (count || writer->stage)
        vela_usd_put(writer, "xformOpOrder", vela_usd_array(VELA_USD_TOKEN, order, count));
}

void vela_usd_put_transform(vela_usd_writer *writer, const vela_transform *transform, uint32_t ops,
                            const vela_affine *shear, bool ignores_parent)
{
    if (shear) {
        vela_usd_matrix matrix = {.m[3][3] = 1};
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                matrix.m[column][row] = shear->m[row][column];
        vela_usd_put(writer, VELA_USD_OPS[3], vela_usd_single(VELA_USD_MATRIX4D, &matrix));
    } else {
        vela_usd_put_ops(writer, transform, ops);
    }
    vela_usd_put_order(writer, shear ? VELA_USD_MATRIX : ops, ignores_parent);
}

const char *vela_usd_type_for(const vela_camera *camera, const vela_light *light)
{
    return camera                                  ? "Camera"
           : !light                                ? "Xform"
           : light->type == VELA_LIGHT_DIRECTIONAL ? "DistantLight"
                                                   : "SphereLight";
}

/* Of the floats round `*knob`, takes one for which `hits` holds, so that nothing is left over. */
static void adjust(float *knob, bool (*hits)(const void *made, const void *wanted),
                   const void *made, const void *wanted)
{
    const float guess = *knob;
    const float tries[] = {guess, nextafterf(guess, 0), nextafterf(guess, INFINITY)};
    for (int i = 0; i < 3; i++) {
        *knob = tries[i];
        if (hits(made, wanted))
            return;
    }
    *knob = guess;
}

static bool has_angle(const void *lens, const void *camera)
{
    return vela_usd_camera(lens, 1).field_of_view == ((const vela_camera *)camera)->field_of_view;
}

static bool has_cone(const void *lamp, const void *light)
{
    return vela_usd_light(lamp).outer_cone == ((const vela_light *)light)->outer_cone;
}

vela_camera vela_usd_put_camera(vela_usd_writer *writer, const vela_camera *camera)
{
    const float film = 24, aspect = 16.0f / 9;
    bool is_parallel = camera->orthographic_height != 0;
    float angle = camera->field_of_view != 0 ? camera->field_of_view : vela_radians(50);
    vela_usd_lens lens = {
        is_parallel,
        (float)(film / 2 / tan(angle / 2.0)),
        is_parallel ? camera->orthographic_height * 10 : film,
        {camera->near_distance != 0 || is_parallel ? camera->near_distance : 0.1f,
         camera->far_distance != 0 ? camera->far_distance : 1e6f},
    };
    adjust(&lens.focal_length, has_angle, &lens, camera);
    vela_usd_put_text(writer, "projection", VELA_USD_TOKEN,
                      is_parallel ? "orthographic" : "perspective");
    vela_usd_put_float(writer, "focalLength", lens.focal_length);
    vela_usd_put_float(writer, "horizontalAperture", lens.aperture * aspect);
    vela_usd_put_float(writer, "verticalAperture", lens.aperture);
    vela_usd_put(writer, "clippingRange", vela_usd_single(VELA_USD_FLOAT2, &lens.clipping));
    return vela_usd_camera(&lens, 1);
}

vela_light vela_usd_put_light(vela_usd_writer *writer, const vela_light *light)
{
    bool is_distant = light->type == VELA_LIGHT_DIRECTIONAL;
    float spread = is_distant ? 1 : VELA_USD_SPHERE_SPREAD;
    vela_usd_lamp lamp = {is_distant, light->color, light->intensity / spread, spread};
    vela_usd_put(writer, "inputs:color", vela_usd_single(VELA_USD_COLOR3F, &lamp.color));
    vela_usd_put_float(writer, "inputs:intensity", lamp.intensity);
    vela_usd_put(writer, "inputs:normalize", vela_usd_single(VELA_USD_BOOL, &(bool){true}));
    if (!is_distant)
        vela_usd_put_float(writer, "inputs:radius", 0.01f);
    if (light->type == VELA_LIGHT_SPOT && light->outer_cone > 0) {
        lamp.cone = light->outer_cone * (180 / VELA_PI);
        lamp.softness = 1 - light->inner_cone / light->outer_cone;
        adjust(&lamp.cone, has_cone, &lamp, light);
        lamp.cone = fminf(lamp.cone, 90);
        vela_usd_put_float(writer, "inputs:shaping:cone:angle", lamp.cone);
        vela_usd_put_float(writer, "inputs:shaping:cone:softness", lamp.softness);
        if (!writer->stage)
            vela_usd_put_field(writer, writer->spec, "apiSchemas", VELA_USD_PREPEND,
                               vela_usd_array(VELA_USD_TOKEN, &(const char *){"ShapingAPI"}, 1));
    }
    return vela_usd_light(&lamp);
}

const char *vela_usd_attribute_for(vela_usd_writer *writer, const char *name, uint32_t first)
{
    vela_text_restart(&writer->name);
    vela_value_name_encode(&writer->name, name, first);
    return vela_usd_writer_need(writer, !writer->name.failed) ? writer->name.bytes : "";
}

static void put_rotations(vela_usd_writer *writer, const char *attribute, vela_usd_value value)
{
    float *turned = vela_allocate(&writer->allocator, value.count, sizeof(vela_quat));
    for (size_t i = 0; turned && i < 4 * (size_t)value.count; i++)
        turned[i] = value.floats[i / 4 * 4 + (i + 3) % 4];
    value.floats = turned;
    if (vela_usd_writer_need(writer, turned))
        vela_usd_put(writer, attribute, value);
    vela_free(&writer->allocator, turned);
}

static void put_uuids(vela_usd_writer *writer, const vela_prefab_value *value)
{
    for (uint32_t i = 0; i < value->length; i++)
        vela_usd_put_text(writer, vela_usd_attribute_for(writer, value->name, value->first + i),
                          VELA_USD_STRING,
                          vela_uuid_format(((const vela_uuid *)value->value)[i]).digits);
}

void vela_usd_put_value(vela_usd_writer *writer, const vela_prefab_value *value)
{
    static const uint8_t types[] = {
        [VELA_FIELD_BOOL] = VELA_USD_BOOL,     [VELA_FIELD_INT32] = VELA_USD_INT,
        [VELA_FIELD_UINT32] = VELA_USD_UINT,   [VELA_FIELD_INT64] = VELA_USD_INT64,
        [VELA_FIELD_UINT64] = VELA_USD_UINT64, [VELA_FIELD_FLOAT] = VELA_USD_FLOAT,
        [VELA_FIELD_DOUBLE] = VELA_USD_DOUBLE, [VELA_FIELD_VEC2] = VELA_USD_FLOAT2,
        [VELA_FIELD_VEC3] = VELA_USD_FLOAT3,   [VELA_FIELD_VEC4] = VELA_USD_FLOAT4,
        [VELA_FIELD_QUAT] = VELA_USD_QUATF,
    };
    if (value->type == VELA_FIELD_UUID) {
        put_uuids(writer, value);
    } else if (strcmp(value->name, VELA_VALUE_DISABLED) == 0 && value->type == VELA_FIELD_BOOL &&
               (writer->stage || *(const bool *)value->value)) {
        vela_usd_put_text(writer, "visibility", VELA_USD_TOKEN,
                          *(const bool *)value->value ? "invisible" : "inherited");
    } else if (value->type == VELA_FIELD_TEXT) {
        vela_usd_put_text(writer, vela_usd_attribute_for(writer, value->name, value->first),
                          VELA_USD_STRING, value->value);
    } else {
        const char *attribute = vela_usd_attribute_for(writer, value->name, value->first);
        vela_usd_value numbers = {
            types[value->type], value->length != 1, value->length, {value->value}};
        if (value->type == VELA_FIELD_QUAT)
            put_rotations(writer, attribute, numbers);
        else
            vela_usd_put(writer, attribute, numbers);
    }
}
