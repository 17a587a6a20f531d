/* The component "script", and which nodes' scripts have changed since the runtime last asked. */
#include <vela/loading.h>

#include "script/bindings/bindings.h"

typedef struct script_attachments {
    vela_scripts *scripts;
    vela_query *enabled, *disabled;
    script_buffer changed; /* Nodes, perhaps more than once. */
    bool is_incomplete;    /* Memory was too short to note one. */
} script_attachments;

static void note(script_attachments *self, const vela_node *nodes, uint32_t count)
{
    void *room = vela_scripts_extend(self->scripts, &self->changed, count * sizeof *nodes, NULL);
    if (room)
        memcpy(room, nodes, count * sizeof *nodes);
    else
        self->is_incomplete = true;
}

static void on_removed(void *user, vela_vertex vertex, const void *value)
{
    (void)value;
    note(user, &vertex, 1);
}

static void gather(script_attachments *self)
{
    vela_query *queries[] = {self->enabled, self->disabled};
    for (size_t i = 0; i < SCRIPT_COUNT_OF(queries); i++)
        for (vela_run run = vela_query_begin(queries[i]); vela_run_next(&run);)
            note(self, run.vertices, run.count);
}

/* The result is the number of nodes for take_changes to give, or -1 if all must be looked at. */
BINDING(count_changes)
{
    script_attachments *self = call->user;
    size_t removals = self->changed.size;
    gather(self);
    /* A node that is disabled as it is made has no tag yet, and its script must not start. */
    if (self->changed.size > removals && vela_scene_update(SCENE, call->scripts->desc.jobs, NULL))
        gather(self);
    size_t count = self->changed.size / sizeof(vela_node);
    call->result.number = self->is_incomplete ? -1 : (double)count;
    self->is_incomplete = false;
    return true;
}

BINDING(take_changes)
{
    script_attachments *self = call->user;
    call->result.bytes.data = self->changed.bytes;
    call->result.bytes.size = self->changed.size;
    self->changed.size = 0;
    return true;
}

BINDING(attach)
{
    return vela_scripts_attach(call->scripts, ARGUMENT(0, node), ARGUMENT(1, asset), error);
}

vela_component vela_scripts_component(const vela_scripts *scripts)
{
    return scripts->component;
}

bool vela_scripts_attach(vela_scripts *scripts, vela_node node, vela_asset script,
                         vela_error *error)
{
    vela_asset_type type = vela_asset_expected_type(scripts->assets, script);
    if (vela_asset_state(scripts->assets, script) == VELA_UNLOADED ||
        (type && type != scripts->type))
        return script_fail(error, VELA_ERROR_ARGUMENT,
                           "the asset is not a script that has been asked for");
    const vela_node_scripts *held = vela_component_get(scripts->graph, node, scripts->component);
    vela_node_scripts value = held ? *held : (vela_node_scripts){0};
    vela_asset *vacant = NULL;
    for (int i = VELA_MAX_NODE_SCRIPTS - 1; i >= 0; i--) {
        if (value.source[i].id == script.id)
            return true;
        vacant = value.source[i].id ? vacant : &value.source[i];
    }
    if (!vacant)
        return script_fail(error, VELA_ERROR_LIMIT, "a node may have %d scripts",
                           VELA_MAX_NODE_SCRIPTS);
    *vacant = script;
    return vela_component_set(scripts->graph, node, scripts->component, &value, error);
}

static void destroy(void *user)
{
    script_attachments *self = user;
    vela_scripts *scripts = self->scripts;
    vela_component_unobserve(scripts->graph, scripts->component, on_removed, self);
    vela_query_destroy(self->enabled);
    vela_query_destroy(self->disabled);
    vela_scripts_free(scripts, self->changed.bytes);
    vela_scripts_free(scripts, self);
}

/* The component outlasts the scripts, so later ones of the same scene find it there. */
static bool register_component(vela_scripts *scripts, vela_error *error)
{
    static const vela_field source = {"source", VELA_FIELD_ASSET, 0, VELA_MAX_NODE_SCRIPTS};
    vela_component_desc desc = {"script", sizeof(vela_node_scripts), .fields = &source,
                                .field_count = 1};
    scripts->component = vela_component_find(scripts->graph, desc.name);
    if (!scripts->component.id) {
        scripts->component = vela_component_register(scripts->graph, &desc, error);
        return scripts->component.id;
    }
    const vela_component_desc *found = vela_component_describe(scripts->graph, scripts->component);
    return (found->size == desc.size && found->field_count == 1 &&
            found->fields->type == source.type) ||
           script_fail(error, VELA_ERROR_EXISTS, "the scene has a 'script' component of its own");
}

static bool watch(script_attachments *self, vela_error *error)
{
    vela_scripts *scripts = self->scripts;
    vela_term script = {scripts->component, VELA_READ, .changed = true};
    vela_component disabled = vela_scene_builtins(scripts->desc.scene)->disabled;
    vela_query_desc desc = {{script, {disabled, VELA_WITHOUT}}, .ungrouped = true};
    self->enabled = vela_query_create(scripts->graph, &desc, error);
    desc.terms[1].access = VELA_READ;
    self->disabled = self->enabled ? vela_query_create(scripts->graph, &desc, error) : NULL;
    return self->disabled &&
           vela_component_observe(scripts->graph, scripts->component, on_removed, self, error);
}

bool vela_attachment_bindings_add(vela_scripts *scripts, vela_error *error)
{
    static const vela_script_function functions[] = {
        {"countChanges(): number", count_changes},
        {"takeChanges(): bytes", take_changes},
        {"attach(node, asset)", attach},
    };
    script_attachments *self = register_component(scripts, error)
                                   ? vela_scripts_allocate(scripts, sizeof *self, error)
                                   : NULL;
    if (!self)
        return false;
    *self = (script_attachments){scripts};
    vela_script_module module = MODULE("vela/attachments", functions);
    module.user = self;
    module.destroy = destroy;
    if (watch(self, error) && vela_scripts_add_module(scripts, &module, error))
        return true;
    destroy(self);
    return false;
}
