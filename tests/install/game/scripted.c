#include <string.h>
#include <vela/vela.h>

int main(void)
{
    vela_jobs *jobs = vela_jobs_create(NULL, NULL);
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){.jobs = jobs}, NULL);
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){.assets = assets}, NULL);
    vela_scripts_desc desc = {.scene = scene, .jobs = jobs};
    vela_scripts *scripts = vela_scripts_create(&desc, NULL);
    const char *path =
        scripts ? vela_scripts_evaluate(scripts, "vela.scene.create({name: 'a'}).path", NULL)
                : NULL;
    bool ok = path && strcmp(path, "/a") == 0;
    vela_scripts_destroy(scripts);
    vela_scene_destroy(scene);
    vela_assets_destroy(assets);
    vela_jobs_destroy(jobs);
    return !ok;
}
