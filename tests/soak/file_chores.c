/* Each kind of file, never twice the same. */
#include "tests/soak/soak.h"

/* A skinned triangle with a morph target and a clip. */
static void write_model(world *w, FILE *file)
{
    uint32_t n = ++w->serial;
    fprintf(
        file,
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}],"
        "\"nodes\": [{\"name\": \"Body\", \"mesh\": 0, \"skin\": 0, \"extras\": {\"e%u\": 1}},"
        " {\"name\": \"Bone%u\"}],"
        "\"skins\": [{\"joints\": [1]}],"
        "\"materials\": [{\"name\": \"Skin%u\", \"emissiveFactor\": [%f, 0, 0]}],"
        "\"meshes\": [{\"name\": \"Shape%u\", \"weights\": [0.5], \"primitives\": [{\"material\": "
        "0,"
        " \"attributes\": {\"POSITION\": 0, \"JOINTS_0\": 1, \"WEIGHTS_0\": 2},"
        " \"targets\": [{\"POSITION\": 0}]}]}],"
        "\"animations\": [{\"name\": \"Walk%u\", \"samplers\": [{\"input\": 3, \"output\": 4}],"
        " \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 1, \"path\": \"translation\"}}]}],"
        "\"accessors\": ["
        " {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
        " {\"componentType\": 5121, \"count\": 3, \"type\": \"VEC4\"},"
        " {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5121, \"normalized\": true,"
        "  \"count\": 3, \"type\": \"VEC4\"},"
        " {\"bufferView\": 0, \"byteOffset\": 8, \"componentType\": 5126, \"count\": 2, \"type\": "
        "\"SCALAR\"},"
        " {\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 48}],"
        "\"buffers\": [{\"byteLength\": 48, \"uri\": \"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA/wAAAP8AAAD/AAAA\"}]}",
        n, n, n, any(w, 0, 1), n, n);
}

static void use_model(world *w, thing *t)
{
    for (uint32_t i = any_count(w, 1, 3); i--;) {
        vela_node rig =
            add_node(w, t, (vela_node_desc){.position = any_color(w), .prefab = t->file});
        check(w, vela_animation_play(w->scene, rig, &(vela_play_desc){.loop = true, .fade = 0.1f},
                                     &w->error));
    }
}

static void write_layer(world *w, FILE *file)
{
    uint32_t n = ++w->serial;
    fprintf(file,
            "#usda 1.0\n"
            "def Xform \"Kept\" {\n float userProperties:p%u = 1\n string userProperties:title = "
            "\"%u\"\n"
            " def Cube \"Crate%u\" {\n double size = %f\n}\n}\n"
            "def Xform \"Copy%u\" (references = </Kept>) {}\n",
            n, n, n, any(w, 0.1f, 0.6f), n);
}

static void use_layer(world *w, thing *t)
{
    add_node(w, t, (vela_node_desc){.prefab = t->file});
}

/* The file is no asset then. */
static void save_and_load(world *w, thing *t)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%u.usda", w->folder, t->serial);
    add_node(w, t, (vela_node_desc){t->name, .mesh = w->box});
    check(w, vela_scene_save(w->scene, t->node, path, &w->error) &&
                 vela_scene_load(w->scene, path, add_node(w, t, (vela_node_desc){0}), &w->error));
    assert_int_equal(remove(path), 0);
}

static void write_noise(world *w, FILE *file, uint32_t bytes)
{
    while (bytes--)
        fputc((int)any_count(w, 0, 255), file);
}

static void write_image(world *w, FILE *file)
{
    uint8_t header[18] = {[2] = 2, [16] = 24};
    header[12] = (uint8_t)any_count(w, 2, 40);
    header[14] = (uint8_t)any_count(w, 2, 40);
    fwrite(header, sizeof header, 1, file);
    write_noise(w, file, 3u * header[12] * header[14]);
}

static void show_material(world *w, thing *t, const vela_material *material)
{
    check(w, (t->made[0] = vela_material_create(w->assets, material, &w->error)).id);
    add_node(w, t, (vela_node_desc){.mesh = w->box, .material = t->made[0]});
}

static void use_image(world *w, thing *t)
{
    vela_material material = vela_material_default();
    material.slots[VELA_SLOT_BASE_COLOR].texture = t->file;
    show_material(w, t, &material);
}

static void write_material(world *w, FILE *file)
{
    fprintf(file, "version: 1\nbase_color: [%f, 0.5, 0.2, 1]\n", any(w, 0, 1));
}

static void use_material(world *w, thing *t)
{
    add_node(w, t, (vela_node_desc){.mesh = w->box, .material = t->file});
}

static void write_effect(world *w, FILE *file)
{
    fprintf(file, "version: 1\nprogram: vela/unlit.shader\ndefines: [D%u]\n", ++w->serial);
}

/* Its uniforms have new names, and so has the define that its material switches on. */
static void make_shader(world *w, thing *t)
{
    char text[256];
    uint32_t n = t->serial;
    snprintf(text, sizeof text,
             "material uniform float m%u = 0.5;\nframe uniform float f%u = 0.7;\nout vec4 color;\n"
             "void main() {\n#ifdef D%u\ncolor = vec4(m%u, f%u, 0.0, 1.0);\n#endif\n}\n",
             n, n, n, n, n);
    vela_effect_desc desc = {
        .vertex = "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); }",
        .fragment = text};
    vela_material_value define = {0};
    snprintf(define.name, sizeof define.name, "D%u", n);
    vela_material material = vela_material_default();
    material.values = &define;
    material.value_count = 1;
    check(w, (material.effect = t->made[1] = vela_effect_create(w->assets, &desc, &w->error)).id);
    show_material(w, t, &material);
}

static void use_effect(world *w, thing *t)
{
    vela_material material = vela_material_default();
    material.effect = t->file;
    show_material(w, t, &material);
}

static void write_sound(world *w, FILE *file)
{
    uint32_t bytes = 2 * any_count(w, 100, 2000), rate = any_count(w, 8000, 48000);
    const uint32_t format[] = {16, 0x10001, rate, 2 * rate, 0x100002};
    fputs("RIFF", file);
    fwrite(&(uint32_t){36 + bytes}, 4, 1, file);
    fputs("WAVEfmt ", file);
    fwrite(format, sizeof format, 1, file);
    fputs("data", file);
    fwrite(&bytes, 4, 1, file);
    write_noise(w, file, bytes);
}

static void use_sound(world *w, thing *t)
{
    check(w, vela_sound_open_device(w->app, &w->error) &&
                 vela_node_set_sound(w->scene, t->node, &(vela_sound_source){t->file, .loop = true},
                                     &w->error) &&
                 vela_sound_play_at(w->app, t->file, any_place(w), NULL, &w->error).id);
    t->voice = vela_music_play(w->app, t->file, &(vela_music_desc){.fade = 0.1f}, &w->error);
    check(w, t->voice.id);
}

static void write_font(world *w, FILE *file)
{
    size_t size;
    const void *font = vela_default_font(&size);
    fwrite(font, size, 1, file);
    write_noise(w, file, 4);
}

static void use_font(world *w, thing *t)
{
    t->canvas = vela_canvas_create(vela_app_renderer(w->app), &(vela_canvas_desc){true}, &w->error);
    check(w, t->canvas);
    vela_draw_text(t->canvas, (vela_vec2){0}, &(vela_text_style){t->file, 6}, t->name);
}

#ifdef SOAK_HAS_SCRIPTS
static void write_script(world *w, FILE *file)
{
    uint32_t n = ++w->serial;
    fprintf(file,
            "import { defineScript, emit, on, scene, assets, shapes } from 'vela';\n"
            "on('e%u', () => {});\n"
            "export default defineScript({\n"
            "  state: () => ({ count: 0, made: null, s%u: 1 }),\n"
            "  start(self) { self.every(0.1, () => emit('e%u', {})); },\n"
            "  update(self) {\n"
            "    const { node, state } = self, name = node.name + '_' + state.count++;\n"
            "    if (state.count %% 4) return;\n"
            "    node.children.forEach((child) => child.destroy());\n"
            "    const mesh = shapes.box(), material = assets.createMaterial({ color: [1, 1, 0, 1] "
            "});\n"
            "    scene.create({ name, parent: node, mesh, material });\n"
            "    mesh.release(), material.release();\n"
            "    self.after(0.05, self.on(name, () => {}));\n"
            "  },\n"
            "});\n",
            n, n, n);
}

static void use_script(world *w, thing *t)
{
    check(w, vela_scripts_attach(w->scripts, t->node, t->file, &w->error) &&
                 vela_scripts_emit(w->scripts, t->name, "[1]", &w->error));
}
#endif

const chore file_chores[] = {
    {"models", 10, use_model, "gltf", write_model},
    {"layers", 10, use_layer, "usda", write_layer},
    {"saves", 20, save_and_load},
    {"images", 10, use_image, "tga", write_image},
    {"materials", 10, use_material, "material", write_material},
    {"effects", 500, use_effect, "effect", write_effect},
    {"shaders", 250, make_shader},
    {"sounds", 10, use_sound, "wav", write_sound},
    {"fonts", 100, use_font, "ttf", write_font},
#ifdef SOAK_HAS_SCRIPTS
    {"scripts", 500, use_script, "js", write_script},
#endif
    {0},
};
