/* Systems, and their place in a frame's task graph. */
#include "scene/particles/particles.h"
#include "scene/scene.h"

struct vela_system {
    vela_scene *scene;
    vela_system_desc desc;
    vela_query *query;
    vela_edits *edits;
    vela_indices
        after;      /* The earlier systems that it must wait for, if the scene knows the order. */
    vela_task task; /* In the frame being scheduled. */
    bool removed;   /* It is freed when the next frame is scheduled, as a task may still name it. */
};

static void free_system(vela_system *system)
{
    const vela_allocator *allocator = &system->scene->graph->allocator;
    vela_edits_destroy(system->edits);
    vela_query_destroy(system->query);
    vela_array_free(allocator, &system->after);
    vela_free(allocator, (char *)system->desc.name);
    vela_free(allocator, system);
}

static bool create_query(vela_system *system, vela_error *error)
{
    vela_scene *scene = system->scene;
    vela_query_desc desc = {0};
    memcpy(desc.terms, system->desc.terms, sizeof desc.terms);
    size_t count = VELA_MAX_TERMS;
    while (count && !desc.terms[count - 1].component.id && !desc.terms[count - 1].access)
        count--;
    bool skips_disabled = !system->desc.include_disabled;
    for (size_t i = 0; i < count; i++)
        skips_disabled &= desc.terms[i].component.id != scene->builtins.disabled.id;
    if (skips_disabled && count == VELA_MAX_TERMS)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "skipping disabled nodes takes one of its %d terms", VELA_MAX_TERMS);
    if (skips_disabled)
        desc.terms[count] = (vela_term){scene->builtins.disabled, VELA_WITHOUT};
    system->query = vela_query_create(scene->graph, &desc, error);
    return system->query;
}

/* The system's terms, then what it also uses. */
static vela_term term_at(const vela_system *system, size_t i)
{
    return i < VELA_MAX_TERMS ? system->desc.terms[i] : system->desc.also[i - VELA_MAX_TERMS];
}

static bool check_term(const vela_scene *scene, vela_term term, vela_error *error)
{
    if (!term.component.id && !term.access)
        return true;
    const vela_store *store = vela_require_store(&scene->graph->components, term.component, error);
    bool derived = store == scene->worlds || term.component.id == scene->builtins.disabled.id;
    if (derived && term.access == VELA_WRITE)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "only the scene writes '%s'",
                         store->desc.name);
    return store;
}

static bool set_up(vela_system *system, const vela_system_desc *desc, vela_error *error)
{
    vela_graph *graph = system->scene->graph;
    system->desc = *desc;
    system->desc.name = vela_copy_string(&graph->allocator, desc->name ? desc->name : "system");
    if (!system->desc.name)
        return vela_fail_memory(error);
    if (!desc->run)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "it has no function to run");
    for (size_t i = 0; i < 2 * VELA_MAX_TERMS; i++)
        if (!check_term(system->scene, term_at(system, i), error))
            return false;
    system->edits = vela_edits_create(graph, error);
    return system->edits && create_query(system, error) &&
           (vela_array_push(&graph->allocator, &system->scene->systems, system) ||
            vela_fail_memory(error));
}

vela_system *vela_system_add(vela_scene *scene, const vela_system_desc *desc, vela_error *error)
{
    vela_system *system = vela_allocate_zeroed(&scene->graph->allocator, 1, sizeof *system);
    if (!system) {
        vela_fail_memory(error);
        return NULL;
    }
    system->scene = scene;
    if (set_up(system, desc, error))
        return system;
    vela_error_prefix(error, "cannot add system '%s'", desc->name ? desc->name : "");
    free_system(system);
    return NULL;
}

void vela_system_remove(vela_system *system)
{
    if (!system)
        return;
    vela_query_destroy(system->query);
    system->query = NULL;
    system->removed = true;
}

static void free_removed_systems(vela_scene *scene)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->systems.count; i++) {
        vela_system *system = scene->systems.items[i];
        if (system->removed)
            free_system(system);
        else
            scene->systems.items[kept++] = system;
    }
    if (kept < scene->systems.count)
        scene->ordered_systems = 0;
    scene->systems.count = kept;
}

void vela_scene_free_systems(vela_scene *scene)
{
    for (uint32_t i = 0; i < scene->systems.count; i++)
        free_system(scene->systems.items[i]);
    vela_array_free(&scene->graph->allocator, &scene->systems);
    vela_task_graph_destroy(scene->step_tasks);
    vela_jobs_destroy(scene->no_workers);
}

/* Zero if the system does not use the component. */
static vela_access access_to(const vela_system *system, vela_component component)
{
    vela_access most = 0;
    for (size_t i = 0; i < 2 * VELA_MAX_TERMS; i++) {
        vela_term term = term_at(system, i);
        if (term.component.id == component.id && term.access != VELA_WITHOUT)
            most = VELA_MAX(most, VELA_MAX(term.access, VELA_READ));
    }
    return most;
}

/* For each component, a system waits for the last writer before it, and if it writes, for the
 * readers since. Those have waited for the rest. */
static bool find_conflicts(const vela_scene *scene, uint32_t place)
{
    vela_system *system = scene->systems.items[place];
    system->after.count = 0;
    for (size_t i = 0; i < 2 * VELA_MAX_TERMS; i++) {
        vela_term term = term_at(system, i);
        vela_access theirs = 0;
        if (!term.component.id || term.access == VELA_WITHOUT)
            continue;
        for (uint32_t earlier = place; theirs != VELA_WRITE && earlier-- > 0;) {
            const vela_system *other = scene->systems.items[earlier];
            theirs = other->desc.fixed == system->desc.fixed ? access_to(other, term.component) : 0;
            if (theirs != VELA_WRITE && !(theirs && term.access == VELA_WRITE))
                continue;
            vela_array_remove_value(&system->after, earlier);
            if (!vela_array_push(&scene->graph->allocator, &system->after, earlier))
                return false;
        }
    }
    return true;
}

static void visit_run(void *user, const vela_run *run)
{
    const vela_system *system = user;
    system->desc.run(run, system->scene->dt, system->desc.user);
}

static bool run_system(void *user, vela_error *error)
{
    vela_system *system = user;
    (void)error;
    if (!system->removed)
        vela_parallel_query(system->desc.serial ? NULL : system->scene->jobs, system->query,
                            system->edits, visit_run, system);
    return true;
}

static bool inherit(void *user, vela_error *error)
{
    return vela_scene_inherit(user, error);
}

static bool synchronise(void *user, vela_error *error)
{
    vela_scene *scene = user;
    bool ok = true;
    for (uint32_t i = 0; i < scene->systems.count; i++) {
        vela_system *system = scene->systems.items[i];
        if (!vela_edits_apply(system->edits, ok ? error : NULL) && ok)
            ok = vela_error_prefix(error, "an edit of system '%s'", system->desc.name);
    }
    return ok;
}

static bool update_scene(void *user, vela_error *error)
{
    vela_scene *scene = user;
    return vela_scene_update(scene, scene->jobs, error) &&
           vela_particles_step(scene, scene->dt, error);
}

static bool schedule_system(vela_scene *scene, vela_task_graph *tasks, uint32_t place,
                            vela_task after, vela_error *error)
{
    vela_system *system = scene->systems.items[place];
    system->task = vela_task_add(
        tasks,
        &(vela_task_desc){
            .name = system->desc.name, .run = run_system, .user = system, .after = after},
        error);
    bool ok = system->task.id;
    for (uint32_t i = 0; ok && i < system->after.count; i++)
        ok = vela_task_order(tasks, scene->systems.items[system->after.items[i]]->task,
                             system->task, error);
    return ok;
}

static bool has_systems(const vela_scene *scene, bool fixed)
{
    for (uint32_t i = 0; i < scene->systems.count; i++)
        if (scene->systems.items[i]->desc.fixed == fixed && !scene->systems.items[i]->removed)
            return true;
    return false;
}

bool vela_scene_has_fixed_systems(const vela_scene *scene)
{
    return has_systems(scene, true);
}

/* There must be some. Returns the task after which their edits have been applied. */
static vela_task schedule_systems(vela_scene *scene, vela_task_graph *tasks, bool fixed,
                                  vela_task after, vela_error *error)
{
    for (; scene->ordered_systems < scene->systems.count; scene->ordered_systems++)
        if (!find_conflicts(scene, scene->ordered_systems))
            return (vela_task){vela_fail_memory(error)};
    vela_task start = vela_task_add(
        tasks, &(vela_task_desc){.name = "inherit", .run = inherit, .user = scene, .after = after},
        error);
    vela_task end = vela_task_add(
        tasks, &(vela_task_desc){.name = "edits", .run = synchronise, .user = scene}, error);
    bool ok = start.id && end.id;
    for (uint32_t i = 0; ok && i < scene->systems.count; i++)
        if (scene->systems.items[i]->desc.fixed == fixed)
            ok = schedule_system(scene, tasks, i, start, error) &&
                 vela_task_order(tasks, scene->systems.items[i]->task, end, error);
    return ok ? end : (vela_task){0};
}

static bool animate(void *user, vela_error *error)
{
    vela_scene *scene = user;
    (void)error;
    vela_scene_animate(scene, scene->jobs, scene->dt);
    return true;
}

vela_task vela_scene_schedule(vela_scene *scene, vela_task_graph *tasks, vela_task after, float dt,
                              vela_error *error)
{
    free_removed_systems(scene);
    scene->dt = dt;
    scene->jobs = vela_task_graph_jobs(tasks);
    if (!(after = vela_task_add(tasks, &(vela_task_desc){"animate", animate, scene, after}, error))
             .id)
        return after;
    if (has_systems(scene, false) &&
        !(after = schedule_systems(scene, tasks, false, after, error)).id)
        return after;
    return vela_task_add(
        tasks,
        &(vela_task_desc){.name = "transforms", .run = update_scene, .user = scene, .after = after},
        error);
}

static bool clear_step_tasks(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    if (!jobs && !scene->no_workers)
        scene->no_workers =
            vela_jobs_create(&(vela_jobs_desc){VELA_NO_WORKERS, scene->graph->allocator}, error);
    if (!jobs && !(jobs = scene->no_workers))
        return false;
    if (!scene->step_tasks || vela_task_graph_jobs(scene->step_tasks) != jobs) {
        vela_task_graph *tasks = vela_task_graph_create(jobs, error);
        if (!tasks)
            return false;
        vela_task_graph_destroy(scene->step_tasks);
        scene->step_tasks = tasks;
    }
    vela_task_graph_clear(scene->step_tasks);
    return true;
}

static bool run_fixed_systems(vela_scene *scene, vela_jobs *jobs, float dt, vela_error *error)
{
    if (!has_systems(scene, true))
        return true;
    if (!clear_step_tasks(scene, jobs, error))
        return false;
    free_removed_systems(scene);
    scene->dt = dt;
    scene->jobs = vela_task_graph_jobs(scene->step_tasks);
    return schedule_systems(scene, scene->step_tasks, true, (vela_task){0}, error).id &&
           vela_task_graph_run(scene->step_tasks, error);
}

bool vela_scene_step(vela_scene *scene, vela_jobs *jobs, float dt, vela_error *error)
{
    return run_fixed_systems(scene, jobs, dt, error) && clear_step_tasks(scene, jobs, error) &&
           vela_scene_schedule(scene, scene->step_tasks, (vela_task){0}, dt, error).id &&
           vela_task_graph_run(scene->step_tasks, error);
}

bool vela_scene_step_fixed(vela_scene *scene, vela_jobs *jobs, float dt, vela_task_function *update,
                           void *user, vela_error *error)
{
    return vela_smoothing_begin_step(scene, jobs, error) && vela_scene_update(scene, jobs, error) &&
           (!update || update(user, error)) && run_fixed_systems(scene, jobs, dt, error) &&
           vela_smoothing_end_step(scene, jobs, error);
}
