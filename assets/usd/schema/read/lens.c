/* Camera prims, and those of UsdLux. */
#include "assets/usd/schema/lenses.h"
#include "assets/usd/schema/read/reader.h"

vela_camera vela_usd_read_camera(vela_usd_reader *reader, vela_prim prim)
{
    vela_usd_value clipping = vela_usd_get(reader, prim, "clippingRange");
    vela_usd_lens lens = {
        strcmp(vela_usd_token(reader, prim, "projection", ""), "orthographic") == 0,
        vela_usd_float(reader, prim, "focalLength", 50),
        vela_usd_float(reader, prim, "verticalAperture", 15.2908f),
        {(float)vela_usd_number(clipping, 0, 1), (float)vela_usd_number(clipping, 1, 1e6)},
    };
    return vela_usd_camera(&lens, reader->axes.scale.x);
}

/* Before USD 21.02 these had no prefix, and Blender 3 still writes some so. */
static vela_usd_value input(vela_usd_reader *reader, vela_prim prim, const char *name)
{
    vela_usd_value value = vela_usd_get(reader, prim, name);
    return value.type ? value : vela_usd_get(reader, prim, name + strlen("inputs:"));
}

static float number(vela_usd_reader *reader, vela_prim prim, const char *name, float usual)
{
    return (float)vela_usd_number(input(reader, prim, name), 0, usual);
}

/* Planck's law at the wavelengths of the three primaries, over what it gives at 6,500 K. */
static vela_vec3 glow(float kelvin)
{
    static const float micrometres[] = {0.611f, 0.549f, 0.464f};
    const float second_constant = 14388;
    float power[3];
    for (int i = 0; i < 3; i++)
        power[i] = expm1f(second_constant / (micrometres[i] * 6500)) /
                   expm1f(second_constant / (micrometres[i] * fminf(fmaxf(kelvin, 1000), 10000)));
    float luminance = 0.2126f * power[0] + 0.7152f * power[1] + 0.0722f * power[2];
    return vela_vec3_scale((vela_vec3){power[0], power[1], power[2]}, 1 / luminance);
}

/* False if the type is no light's. A normalized light is divided by its whole surface. */
static bool read_shape(vela_usd_reader *reader, vela_prim prim, const char *type,
                       vela_usd_lamp *lamp)
{
    float radius = number(reader, prim, "inputs:radius", 0.5f), ahead, normalized;
    if (lamp->is_distant) {
        float sine =
            sinf(vela_radians(fminf(number(reader, prim, "inputs:angle", 0.53f), 180) / 2));
        ahead = sine > 0 ? VELA_PI * sine * sine : 1;
        normalized = 1;
    } else if (strcmp(type, "SphereLight") == 0 || strcmp(type, "DiskLight") == 0) {
        ahead = VELA_PI * radius * radius;
        normalized = *type == 'S' ? VELA_USD_SPHERE_SPREAD : 1;
    } else if (strcmp(type, "RectLight") == 0) {
        ahead = number(reader, prim, "inputs:width", 1) * number(reader, prim, "inputs:height", 1);
        normalized = 1;
    } else if (strcmp(type, "CylinderLight") == 0) {
        ahead = 2 * radius * number(reader, prim, "inputs:length", 1);
        normalized = 1 / VELA_PI;
    } else {
        return false;
    }
    lamp->spread =
        number(reader, prim, "inputs:normalize", 0) != 0 || ahead == 0 ? normalized : ahead;
    if (lamp->is_distant)
        return true;
    lamp->spread *= reader->axes.scale.x * reader->axes.scale.x;
    bool is_flat = *type == 'D' || *type == 'R'; /* It shines ahead, and ever less to the sides. */
    lamp->cone = number(reader, prim, "inputs:shaping:cone:angle", is_flat ? 90 : 0);
    lamp->cone = lamp->cone > 90 && !is_flat ? 0 : lamp->cone;
    lamp->softness =
        is_flat && lamp->cone >= 90 ? 1 : number(reader, prim, "inputs:shaping:cone:softness", 0);
    return true;
}

static void read_emission(vela_usd_reader *reader, vela_prim prim, vela_usd_lamp *lamp)
{
    lamp->intensity = number(reader, prim, "inputs:intensity", lamp->is_distant ? 50000 : 1) *
                      exp2f(number(reader, prim, "inputs:exposure", 0));
    lamp->color = vela_usd_vec3(input(reader, prim, "inputs:color"), 0, (vela_vec3){1, 1, 1});
    if (number(reader, prim, "inputs:enableColorTemperature", 0) != 0) {
        vela_vec3 tint = glow(number(reader, prim, "inputs:colorTemperature", 6500));
        lamp->color =
            (vela_vec3){lamp->color.x * tint.x, lamp->color.y * tint.y, lamp->color.z * tint.z};
    }
}

bool vela_usd_read_light(vela_usd_reader *reader, vela_prim prim, const char *type,
                         vela_light *light)
{
    vela_usd_lamp lamp = {strcmp(type, "DistantLight") == 0};
    if (!strstr(type, "Light") || !read_shape(reader, prim, type, &lamp))
        return false;
    read_emission(reader, prim, &lamp);
    *light = vela_usd_light(&lamp);
    return true;
}

/* USD has +Z at a panorama's centre. Only DomeLight_1 stands its pole up on a stage with Z up. */
static vela_quat dome_turn(vela_usd_reader *reader, vela_prim prim, const char *type)
{
    const char *pole =
        strcmp(type, "DomeLight_1") == 0 ? vela_usd_token(reader, prim, "poleAxis", "scene") : "Y";
    bool is_z = strcmp(pole, "scene") == 0 ? reader->axes.rotation.x != 0 : strcmp(pole, "Z") == 0;
    return is_z ? (vela_quat){0, (float)M_SQRT1_2, (float)M_SQRT1_2, 0} : (vela_quat){0, 1, 0, 0};
}

void vela_usd_read_dome(vela_usd_reader *reader, vela_prim prim, const char *type)
{
    if (strcmp(type, "DomeLight") != 0 && strcmp(type, "DomeLight_1") != 0)
        return;
    const char *file = "inputs:texture:file";
    file += vela_usd_get(reader, prim, file).type ? 0 : strlen("inputs:");
    vela_asset panorama = {0};
    if (*vela_usd_text(vela_usd_get(reader, prim, file), 0, "")) {
        const char *format =
            vela_usd_text(input(reader, prim, "inputs:texture:format"), 0, "latlong");
        if (strcmp(format, "latlong") == 0 || strcmp(format, "automatic") == 0)
            panorama = vela_usd_link(reader, prim, file, 0, VELA_ASSET_TEXTURE);
        else
            vela_usd_warn(reader, prim, "its texture is %s, and only latlong is drawn", format);
        if (!panorama.id)
            return; /* The default sky is nearer to what was meant than a white one. */
    }
    vela_usd_lamp lamp = {.spread = 1};
    read_emission(reader, prim, &lamp);
    vela_light light = vela_usd_light(&lamp);
    vela_vec3 color = vela_vec3_scale(light.color, light.intensity);
    vela_quat turn = dome_turn(reader, prim, type);
    vela_usd_add_value(reader,
                       (vela_prefab_value){"vela.dome.color", VELA_FIELD_VEC3, 0, 1, &color});
    vela_usd_add_value(reader, (vela_prefab_value){"vela.dome.turn", VELA_FIELD_QUAT, 0, 1, &turn});
    if (panorama.id)
        vela_usd_add_value(
            reader, (vela_prefab_value){"vela.dome.panorama", VELA_FIELD_ASSET, 0, 1, &panorama});
}
