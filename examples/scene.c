/* A scene with no window, as on a server: a system turns the planets, and their moons follow. */
#include <stdio.h>
#include <vela/system.h>

static void spin(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transform = run->columns[0];
    const float *speed = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++) {
        vela_quat turn = vela_quat_axis_angle((vela_vec3){0, 1, 0}, speed[i] * dt);
        transform[i].rotation =
            vela_quat_normalize(vela_quat_multiply(turn, transform[i].rotation));
    }
}

static bool simulate(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_component speed = vela_component_register(
        graph, &(vela_component_desc){.name = "speed", .size = sizeof(float)}, error);
    vela_system_desc spinning = {
        .name = "spin",
        .terms = {{vela_scene_builtins(scene)->transform, VELA_WRITE}, {speed, VELA_READ}},
        .run = spin,
    };
    if (!speed.id || !vela_system_add(scene, &spinning, error))
        return false;

    const char *names[] = {"Sun", "Earth", "Moon"};
    const float distances[] = {0, 10, 1}, quarter_turn = VELA_PI / 2;
    vela_node node = {0};
    for (int i = 0; i < 3; i++) {
        node = vela_node_create(
            scene, &(vela_node_desc){.name = names[i], .parent = node, .position.x = distances[i]},
            error);
        if (!node.id || !vela_component_set(graph, node, speed, &quarter_turn, error))
            return false;
    }

    for (int frame = 0; frame < 60; frame++)
        if (!vela_scene_step(scene, jobs, 1.0f / 60, error))
            return false;
    vela_vec3 moon = vela_node_world_position(scene, vela_scene_find(scene, "/Sun/Earth/Moon"));
    printf("after a second the moon is at x = %.2f, z = %.2f\n", moon.x, moon.z);
    return true;
}

int main(void)
{
    vela_error error = {0};
    vela_jobs *jobs = vela_jobs_create(NULL, &error);
    vela_scene *scene = vela_scene_create(NULL, &error);
    bool ok = jobs && scene && simulate(scene, jobs, &error);
    vela_scene_destroy(scene);
    vela_jobs_destroy(jobs);
    return ok ? 0 : vela_error_print(&error);
}
