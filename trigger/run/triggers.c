/* Programs that are attached to nodes, and their steps. */
#include "trigger/run/triggers.h"

#include <math.h>
#include <stdio.h>

#include "base/containers/hash.h"
#include "graph/identity/label.h"

vela_triggers *vela_triggers_create(const vela_triggers_desc *desc, vela_error *error)
{
    if (!desc || !desc->scene) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "triggers need a scene");
        return NULL;
    }
    vela_triggers *triggers = vela_allocate_zeroed(&desc->allocator, 1, sizeof *triggers);
    if (!triggers) {
        vela_fail_memory(error);
        return NULL;
    }
    triggers->desc = *desc;
    triggers->context = (vela_trigger_context){triggers, desc->scene, .user = desc->user};
    triggers->sent.names.allocator = triggers->delivered.names.allocator = desc->allocator;
    triggers->random = desc->seed;
    return triggers;
}

void vela_triggers_destroy(vela_triggers *triggers)
{
    if (!triggers)
        return;
    vela_allocator allocator = triggers->desc.allocator;
    for (uint32_t i = 0; i < triggers->instances.count; i++)
        vela_free(&allocator, triggers->instances.items[i].state);
    vela_array_free(&allocator, &triggers->instances);
    vela_hash_index_free(&allocator, &triggers->by_node);
    vela_array_free(&allocator, &triggers->sent.letters);
    vela_array_free(&allocator, &triggers->delivered.letters);
    vela_arena_free(&triggers->sent.names);
    vela_arena_free(&triggers->delivered.names);
    vela_free(&allocator, triggers);
}

const vela_trigger_context *vela_triggers_context(const vela_triggers *triggers)
{
    return &triggers->context;
}

void vela_triggers_log(const vela_triggers *triggers, vela_log_level level, const char *message)
{
    if (triggers->desc.logger.write || level != VELA_LOG_INFO)
        vela_log(&triggers->desc.logger, level, "%s", message);
    else
        fprintf(stderr, "%s\n", message);
}

static vela_trigger_instance *find(const vela_triggers *triggers, vela_node node,
                                   const vela_trigger_program *program)
{
    vela_hash_probe probe = vela_hash_index_probe(&triggers->by_node, vela_hash_integer(node.id));
    for (uint32_t found; node.id && (found = vela_hash_index_next(&triggers->by_node, &probe));) {
        vela_trigger_instance *instance = &triggers->instances.items[found - 1];
        if (instance->node.id == node.id && instance->program == program)
            return instance;
    }
    return NULL;
}

bool vela_triggers_attach(vela_triggers *triggers, vela_node node,
                          const vela_trigger_program *program, vela_error *error)
{
    const vela_allocator *allocator = &triggers->desc.allocator;
    const vela_graph *graph = vela_scene_graph(triggers->desc.scene);
    if (!vela_vertex_exists(graph, node))
        return vela_fail(error, VELA_ERROR_HANDLE, "%s: there is no such node", program->name);
    if (find(triggers, node, program))
        return vela_fail(error, VELA_ERROR_EXISTS, "%s has the trigger graph %s already",
                         vela_label_of(graph, node).text, program->name);
    vela_trigger_instance instance = {node, program};
    if (!vela_hash_index_reserve(allocator, &triggers->by_node, 1) ||
        !vela_array_reserve(allocator, &triggers->instances, triggers->instances.count + 1) ||
        !(instance.state = vela_allocate(allocator, 1, program->state_size)))
        return vela_fail_memory(error);
    memcpy(instance.state, program->initial_state, program->state_size);
    triggers->instances.items[triggers->instances.count++] = instance;
    vela_hash_index_insert(&triggers->by_node, vela_hash_integer(node.id),
                           triggers->instances.count);
    return true;
}

/* Its state may be in use, and is freed after the step. */
static void retire(vela_triggers *triggers, vela_trigger_instance *instance)
{
    vela_hash_index_remove(&triggers->by_node, vela_hash_integer(instance->node.id),
                           (uint32_t)(instance - triggers->instances.items) + 1);
    instance->node = (vela_node){0};
}

bool vela_triggers_detach(vela_triggers *triggers, vela_node node,
                          const vela_trigger_program *program)
{
    vela_trigger_instance *instance = find(triggers, node, program);
    if (instance)
        retire(triggers, instance);
    return instance;
}

void *vela_triggers_variable(const vela_triggers *triggers, vela_node node,
                             const vela_trigger_program *program, const char *name,
                             vela_trigger_type type)
{
    const vela_trigger_instance *instance = find(triggers, node, program);
    for (const vela_trigger_field *field = program->variables; instance && field->name; field++)
        if (field->type == type && !strcmp(field->name, name))
            return (char *)instance->state + field->offset;
    return NULL;
}

static void drop_retired(vela_triggers *triggers)
{
    uint32_t count = 0;
    vela_hash_index_clear(&triggers->by_node);
    for (uint32_t i = 0; i < triggers->instances.count; i++) {
        vela_trigger_instance instance = triggers->instances.items[i];
        if (instance.node.id) {
            triggers->instances.items[count++] = instance;
            vela_hash_index_insert(&triggers->by_node, vela_hash_integer(instance.node.id), count);
        } else {
            vela_free(&triggers->desc.allocator, instance.state);
        }
    }
    triggers->instances.count = count;
}

uint32_t vela_triggers_step(vela_triggers *triggers, const vela_input *input, float dt)
{
    if (triggers->is_stepping)
        return 0;
    triggers->is_stepping = true;
    triggers->context.input = input;
    /* What a listener or a function attaches waits for the next step, and may move the array. */
    uint32_t count = triggers->instances.count, stopped = 0, retired = 0;
    vela_triggers_deliver(triggers);
    const vela_graph *graph = vela_scene_graph(triggers->desc.scene);
    vela_error error;
    for (uint32_t i = 0; i < count; i++) {
        vela_trigger_instance instance = triggers->instances.items[i];
        if (!vela_vertex_exists(graph, instance.node)) {
            if (instance.node.id)
                retire(triggers, &triggers->instances.items[i]);
            retired++;
            continue;
        }
        if (instance.stopped || !vela_node_is_enabled(triggers->desc.scene, instance.node))
            continue;
        vela_trigger_run run = {&triggers->context, instance.node, dt, VELA_MAX_TRIGGER_STEPS,
                                .error = &error};
        instance.program->update(&run, instance.state);
        if (run.stopped) {
            triggers->instances.items[i].stopped = true;
            stopped++;
            vela_error_prefix(&error, "trigger graph %s on %s", instance.program->name,
                              vela_vertex_exists(graph, instance.node)
                                  ? vela_label_of(graph, instance.node).text
                                  : "a destroyed node");
            vela_triggers_log(triggers, VELA_LOG_ERROR, error.message);
        }
    }
    /* Not for each loss, so that a frame in which one of many goes does not pay for them all. */
    if (retired > count / 8)
        drop_retired(triggers);
    triggers->is_stepping = false;
    return stopped;
}

static void stop(vela_trigger_run *run, const char *at)
{
    vela_error_prefix(run->error, "node '%s'", at);
    run->stopped = true;
    run->steps_left = 0;
}

bool vela_trigger_exhaust(vela_trigger_run *run, const char *at)
{
    if (!run->stopped) {
        vela_error_set(run->error, VELA_ERROR_LIMIT,
                       "stopped as endless, after %d steps in a frame", VELA_MAX_TRIGGER_STEPS);
        stop(run, at);
    }
    return false;
}

void vela_trigger_require_finite(vela_trigger_run *run, const char *at, vela_vec3 vector)
{
    if (!run->stopped && !isfinite((double)vector.x + vector.y + vector.z)) {
        vela_error_set(run->error, VELA_ERROR_ARGUMENT, "the vector is not finite");
        stop(run, at);
    }
}

vela_trigger_value vela_trigger_call(vela_trigger_run *run, const char *at,
                                     vela_trigger_function *function,
                                     const vela_trigger_value *arguments)
{
    vela_trigger_value result = {0};
    if (run->stopped)
        return result;
    run->error->message[0] = 0;
    if (function(run->context, arguments, &result, run->error))
        return result;
    stop(run, at);
    return (vela_trigger_value){0};
}

vela_trigger_text vela_trigger_call_for_text(vela_trigger_run *run, const char *at,
                                             vela_trigger_function *function,
                                             const vela_trigger_value *arguments)
{
    vela_trigger_text text = {""};
    const char *result = vela_trigger_call(run, at, function, arguments).text;
    if (run->stopped)
        return text;
    if (vela_trigger_check_text(result, run->error))
        memcpy(text.bytes, result, strlen(result));
    else
        stop(run, at);
    return text;
}
