#include "tests/assets/import/fbx.h"

#define ONE_SECOND "46186158000"

enum {
    TAKE = 9000,
    LAYER,
};

void fbx_connect(fbx *build, int from, int to, const char *property)
{
    if (property)
        vela_text_printf(&build->connections, "C: 'OP',%d,%d,'%s'\n", from, to, property);
    else
        vela_text_printf(&build->connections, "C: 'OO',%d,%d\n", from, to);
}

void fbx_object(fbx *build, int id, int owner, const char *type, const char *name, const char *kind,
                const char *properties, const char *members)
{
    vela_text_printf(&build->objects, "%s: %d,'%s::%s','%s' {\nProperties70: {\n%s}\n%s\n}\n", type,
                     id, strcmp(type, "AnimationStack") == 0 ? "AnimStack" : type, name, kind,
                     properties, members);
    if (owner >= 0)
        fbx_connect(build, id, owner, NULL);
}

void fbx_node(fbx *build, int id, int parent, const char *name, const char *properties)
{
    fbx_object(build, id, parent, "Model", name, "Mesh", properties, "Version: 232");
}

#define LAYER_ELEMENT(type, mapping, data)                                                         \
    "LayerElement" type ": 0 {\nMappingInformationType: '" mapping "'\n"                           \
    "ReferenceInformationType: 'Direct'\n" data "\n}\n"
#define IN_LAYER(type) "LayerElement: {\nType: 'LayerElement" type "'\nTypedIndex: 0\n}\n"

void fbx_triangle(fbx *build, int id, int node)
{
    /* clang-format off */
    fbx_object(build, id, node, "Geometry", "", "Mesh", "",
        "Vertices: *9 {a: 0,0,0,1,0,0,0,1,0}\nPolygonVertexIndex: *3 {a: 0,1,-3}\n"
        LAYER_ELEMENT("Normal", "ByPolygonVertex", "Normals: *9 {a: 0,0,1,0,0,1,0,0,1}")
        LAYER_ELEMENT("UV", "ByPolygonVertex", "UV: *6 {a: 0,0,1,0,0,1}")
        "LayerElementMaterial: 0 {\nMappingInformationType: 'AllSame'\n"
        "ReferenceInformationType: 'IndexToDirect'\nMaterials: *1 {a: 0}\n}\n"
        "Layer: 0 {\n" IN_LAYER("Normal") IN_LAYER("UV") IN_LAYER("Material") "}");
    /* clang-format on */
}

void fbx_take(fbx *build)
{
    fbx_object(build, TAKE, -1, "AnimationStack", "Take", "",
               "P: 'LocalStop','KTime','Time',''," ONE_SECOND "\n", "");
    fbx_object(build, LAYER, TAKE, "AnimationLayer", "", "", "", "");
}

void fbx_animate(fbx *build, int id, int target, const char *property, vela_vec3 from, vela_vec3 to)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const float values[][2] = {{from.x, to.x}, {from.y, to.y}, {from.z, to.z}};
    bool morph = strcmp(property, "DeformPercent") == 0;
    fbx_object(build, id, LAYER, "AnimationCurveNode", "", "", "", "");
    fbx_connect(build, id, target, property);
    for (int axis = 0; axis < (morph ? 1 : 3); axis++) {
        char keys[200];
        snprintf(keys, sizeof keys,
                 "KeyTime: *2 {a: 0," ONE_SECOND "}\nKeyValueFloat: *2 {a: %g,%g}", values[axis][0],
                 values[axis][1]);
        fbx_object(build, id + 1 + axis, -1, "AnimationCurve", "", "", "", keys);
        fbx_connect(build, id + 1 + axis, id, morph ? "d|DeformPercent" : axes[axis]);
    }
}

const vela_prefab *fbx_load(fixture *test, fbx *build, const char *settings)
{
    vela_text file = {0};
    vela_text_printf(&file,
                     "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                     "GlobalSettings: {\nProperties70: {\n%s}\n}\nObjects: {\n%s}\n"
                     "Connections: {\n%s}\n",
                     settings, build->objects.bytes, build->connections.bytes);
    model_write_json(test, "m.FBX", file.bytes);
    vela_text_free(&file);
    vela_text_free(&build->objects);
    vela_text_free(&build->connections);
    fixture_reopen(test, NULL);
    return vela_asset_prefab(test->assets, fixture_load(test, "/m.FBX"));
}

void sample_track(const vela_track *track, float time, float *out)
{
    uint32_t key = 0;
    while (key + 2 < track->key_count && track->times[key + 1] <= time)
        key++;
    float amount = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    const float *from = track->values + key * track->width, *to = from + track->width;
    for (uint32_t i = 0; i < track->width; i++)
        out[i] = from[i] + (to[i] - from[i]) * amount;
    if (track->target == VELA_TRACK_ROTATION)
        *(vela_quat *)out =
            vela_quat_slerp(*(const vela_quat *)from, *(const vela_quat *)to, amount);
}

vela_affine pose_of(const vela_prefab *prefab, uint32_t node, const vela_clip *clip, float time)
{
    vela_transform local = prefab->transforms[node];
    void *targets[] = {&local.position, &local.rotation, &local.scale};
    for (uint32_t i = 0; clip && i < clip->track_count; i++)
        if (clip->tracks[i].node == node && clip->tracks[i].target != VELA_TRACK_WEIGHTS)
            sample_track(&clip->tracks[i], time, targets[clip->tracks[i].target]);
    vela_affine own = vela_affine_from_transform(&local);
    if (prefab->parents[node] < 0)
        return own;
    vela_affine above = pose_of(prefab, (uint32_t)prefab->parents[node], clip, time);
    return vela_affine_multiply(&above, &own);
}
