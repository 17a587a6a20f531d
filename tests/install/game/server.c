#include <vela/system.h>

int main(void)
{
    vela_error error = {0};
    vela_jobs *jobs = vela_jobs_create(NULL, &error);
    vela_scene *scene = vela_scene_create(NULL, &error);
    bool ok = jobs && scene && vela_node_create(scene, NULL, &error).id &&
              vela_scene_step(scene, jobs, 0.1f, &error);
    vela_scene_destroy(scene);
    vela_jobs_destroy(jobs);
    return ok ? 0 : vela_error_print(&error);
}
