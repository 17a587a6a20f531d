#include "tests/assets/import/models.h"

#include <stb/stb_image_write.h>

static void pad(vela_text *text, char with)
{
    while (text->length % 4)
        vela_text_append_bytes(text, &with, 1);
}

static void fix_quotes(vela_text *json)
{
    for (char *quote = json->bytes; (quote = strchr(quote, '\''));)
        *quote = '"';
}

int model_view(model *build, const void *bytes, size_t size, const char *more)
{
    vela_text_printf(&build->views, ",{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                     build->binary.length, size, more);
    vela_text_append_bytes(&build->binary, bytes, size);
    pad(&build->binary, 0);
    return build->view_count++;
}

void model_accessor(model *build, const char *members, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);
    vela_text_printf(&build->accessors, ",{%s}", text);
}

void model_array(model *build, int component, const char *type, const void *bytes, size_t size)
{
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t element = width * (component <= UINT8 ? 1 : component <= UINT16 ? 2 : 4);
    model_accessor(build, "'bufferView':%d,'componentType':%d,'type':'%s','count':%zu",
                   model_view(build, bytes, size, ""), component, type, size / element);
}

void model_triangle(model *build)
{
    model_floats(build, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static void add_png_view(void *build, void *bytes, int size)
{
    model_view(build, bytes, (size_t)size, "");
}

void model_png(model *build, uint8_t red)
{
    assert_true(stbi_write_png_to_func(add_png_view, build, 1, 1, 3, (uint8_t[]){red, 0, 0}, 0));
}

static void append_chunk(vela_text *file, const char type[4], const vela_text *chunk)
{
    vela_text_append_bytes(file, (char *)&(uint32_t){(uint32_t)chunk->length}, 4);
    vela_text_append_bytes(file, type, 4);
    vela_text_append_bytes(file, chunk->length ? chunk->bytes : "", chunk->length);
}

vela_text model_finish(model *build, const char *members)
{
    vela_text json = {0}, file = {0};
    vela_text_printf(&json,
                     "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],"
                     "'bufferViews':[%s],'accessors':[%s],%s}",
                     build->binary.length, build->views.length ? build->views.bytes + 1 : "",
                     build->accessors.length ? build->accessors.bytes + 1 : "", members);
    fix_quotes(&json);
    pad(&json, ' ');
    uint32_t header[] = {2, (uint32_t)(28 + json.length + build->binary.length)};
    vela_text_append(&file, "glTF");
    vela_text_append_bytes(&file, (char *)header, sizeof header);
    append_chunk(&file, "JSON", &json);
    append_chunk(&file, "BIN", &build->binary);
    vela_text_free(&json);
    vela_text_free(&build->binary);
    vela_text_free(&build->views);
    vela_text_free(&build->accessors);
    *build = (model){0};
    return file;
}

const vela_prefab *model_load(fixture *test, model *build, const char *members)
{
    vela_text file = model_finish(build, members);
    fixture_write(test, "m.glb", file.bytes, file.length);
    vela_text_free(&file);
    vela_asset_unload(test->assets, vela_asset_find(test->assets, "/m.glb", NULL), NULL);
    return vela_asset_prefab(test->assets, vela_asset_load(test->assets, "/m.glb", &test->error));
}

void model_write_json(fixture *test, const char *name, const char *json)
{
    vela_text text = {0};
    vela_text_append(&text, json);
    fix_quotes(&text);
    fixture_write(test, name, text.bytes, text.length);
    vela_text_free(&text);
}

vela_text model_of_everything(void)
{
    model build = {0};
    model_triangle(&build);
    model_array(&build, UINT8, "SCALAR", (uint8_t[]){0, 1, 2, 1}, 4);
    model_array(&build, UINT8, "VEC4", (uint8_t[12]){0, 1, 200}, 12);
    model_floats(&build, "VEC4", 0.5f, 0.5f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    model_floats(&build, "SCALAR", 0, 1, 2.5f);
    model_floats(&build, "MAT4", [12] = 7, [16 + 13] = 8, [31] = 1);
    model_png(&build, 40);
    model_accessor(&build, "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':2,"
                           "'indices':{'bufferView':1,'byteOffset':1,'componentType':5121},"
                           "'values':{'bufferView':0,'byteOffset':12}}");
    return model_finish(
        &build,
        "'images':[{'bufferView':6,'name':'In'},{'uri':'side.png'}],"
        "'samplers':[{'magFilter':9728,'minFilter':9985,'wrapS':33071,'wrapT':33648}],"
        "'textures':[{'source':0,'sampler':0},{'source':1}],"
        "'materials':[{'name':'Paint','alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,"
        "'emissiveFactor':[1,0.5,0],'normalTexture':{'index':1,'scale':3},"
        "'pbrMetallicRoughness':{'roughnessFactor':0.5,'baseColorTexture':{'index':0,'extensions':"
        "{'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'rotation':5,'texCoord':1}}}},"
        "'extensions':{'KHR_materials_unlit':{},'X_unknown':7,"
        "'KHR_materials_specular':{'specularFactor':0.25},"
        "'KHR_materials_emissive_strength':{'emissiveStrength':4}}}],"
        "'meshes':[{'name':'Body','weights':[0.5],'primitives':[{'mode':5,'indices':1,'material':0,"
        "'attributes':{'POSITION':0,'NORMAL':0,'COLOR_0':0,'JOINTS_0':2,'WEIGHTS_0':3},"
        "'targets':[{'POSITION':6}]}]}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.5}},"
        "{'type':'orthographic','orthographic':{'xmag':1,'ymag':2,'znear':0,'zfar':9}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':5,'spot':{}}]}},"
        "'skins':[{'name':'Rig','joints':[0,4],'inverseBindMatrices':5}],"
        "'nodes':[{'name':'Joint','camera':0,'translation':[1,2,3],'rotation':[0,0,2,0]},"
        "{'name':'Root','children':[2,3,0],'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]},"
        "{'name':'Crowd','mesh':0,'extensions':{'KHR_lights_punctual':{'light':0},"
        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}},"
        "{'name':'Hero','mesh':0,'skin':0,'weights':[1],'camera':1,"
        "'matrix':[2,0,0,0,0,2,0,0,0,0,2,0,4,5,6,1]},{'name':'Apart','mesh':0}],"
        "'animations':[{'name':'Run','samplers':[{'input':4,'output':0,'interpolation':'STEP'},"
        "{'input':4,'output':4}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}},"
        "{'sampler':1,'target':{'node':2,'path':'weights'}},"
        "{'sampler':0,'target':{'path':'pointer'}},"
        "{'sampler':0,'target':{'node':4,'path':'translation'}}]}],"
        "'scene':1,'scenes':[{'name':'Other','nodes':[4]},{'nodes':[1]}]");
}
