/* The component that makes a node play a sound. */
#include "app/app.h"
#include "scene/scene.h"

#define COMPONENT_NAME "vela.sound"
#define FIELD(member, kind) VELA_DESCRIBE_FIELD(vela_sound_source, #member, member, kind)

vela_component vela_sound_component_register(vela_scene *scene, vela_error *error)
{
    static const vela_field fields[] = {
        FIELD(sound, ASSET),
        FIELD(volume, FLOAT),
        FIELD(pitch, FLOAT),
        FIELD(loop, BOOL),
        FIELD(everywhere, BOOL),
        VELA_DESCRIBE_CHOICE(vela_sound_source, "group", group,
                             "effects music ambience speech interface"),
        FIELD(priority, INT32),
        FIELD(fade_in, FLOAT),
        FIELD(near_distance, FLOAT),
        FIELD(far_distance, FLOAT),
    };
    vela_component_desc desc = {COMPONENT_NAME, sizeof(vela_sound_source), .fields = fields,
                                .field_count = VELA_COUNT_OF(fields)};
    vela_component found = vela_component_find(vela_scene_graph(scene), desc.name);
    return found.id ? found : vela_component_register(vela_scene_graph(scene), &desc, error);
}

static vela_sound_desc describe(const vela_sound_source *source, vela_node node)
{
    return (vela_sound_desc){.volume = source->volume,
                             .pitch = source->pitch,
                             .loop = source->loop,
                             .group = source->group,
                             .priority = source->priority,
                             .fade_in = source->fade_in,
                             .node = node,
                             .near_distance = source->near_distance,
                             .far_distance = source->far_distance};
}

bool vela_node_set_sound(vela_scene *scene, vela_node node, const vela_sound_source *source,
                         vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_component component = vela_sound_component_register(scene, error);
    if (!component.id || !source)
        return component.id && vela_component_remove(graph, node, component, error);
    vela_sound_desc desc = describe(source, node);
    vela_sound_source fresh = *source;
    fresh.voice = (vela_voice){0};
    return vela_sound_complete_desc(&desc, error) &&
           vela_sound_check_asset(vela_scene_assets(scene), source->sound, false, error) &&
           vela_component_set(graph, node, component, &fresh, error);
}

vela_sound_source *vela_node_sound(vela_scene *scene, vela_node node)
{
    vela_graph *graph = vela_scene_graph(scene);
    return vela_component_edit(graph, node, vela_component_find(graph, COMPONENT_NAME));
}

/* A clone has the voice of its original, which is why the node is compared. A voice that its source
 * no longer names ends by itself. */
static bool follow_source(vela_app *app, vela_node node, vela_sound_source *source,
                          vela_error *error)
{
    vela_voice_state wanted = {.sound = source->sound,
                               .desc = describe(source, node),
                               .is_placed = !source->everywhere,
                               .is_source = true};
    vela_voice_state *voice = vela_voice_find(&app->sound, source->voice);
    if (!voice || voice->desc.node.id != node.id || voice->sound.id != source->sound.id) {
        source->voice = source->sound.id ? vela_voice_start(app, wanted, error) : (vela_voice){0};
        return source->voice.id || !source->sound.id;
    }
    if (!vela_sound_complete_desc(&wanted.desc, error)) {
        source->voice = (vela_voice){0};
        return false;
    }
    voice->desc = wanted.desc;
    voice->is_placed = wanted.is_placed;
    return true;
}

bool vela_sound_follow_sources(vela_app *app, vela_error *error)
{
    vela_app_sound *sound = &app->sound;
    vela_graph *graph = vela_scene_graph(app->scene);
    uint32_t count = vela_component_count(graph, sound->source);
    if (!count)
        return true;
    vela_query_desc desc = {{{sound->source, VELA_WRITE, .changed = true},
                             {vela_scene_builtins(app->scene)->disabled, VELA_WITHOUT}},
                            .ungrouped = true};
    if (!sound->changed_sources &&
        !(sound->changed_sources = vela_query_create(graph, &desc, error)))
        return false;
    /* Room first, as a change is seen only once. */
    if (!vela_array_reserve(&app->allocator, &sound->voices,
                            VELA_MIN((size_t)sound->voices.count + count, VELA_MAX_VOICES)))
        return vela_fail_memory(error);
    for (vela_run run = vela_query_begin(sound->changed_sources); vela_run_next(&run);) {
        vela_sound_source *sources = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++) {
            vela_error cause;
            if (follow_source(app, run.vertices[i], &sources[i], &cause))
                continue;
            vela_error_prefix(&cause, "node '%s'", vela_vertex_name(graph, run.vertices[i]));
            vela_sound_warn(app, sources[i].sound, &cause);
        }
    }
    return true;
}
