#include <vela/trigger.h>

extern const vela_trigger_program lift_trigger;

int main(void)
{
    vela_scene *scene = vela_scene_create(NULL, NULL);
    vela_node node = vela_node_create(scene, NULL, NULL);
    vela_triggers *triggers = vela_triggers_create(&(vela_triggers_desc){.scene = scene}, NULL);
    bool ok = vela_triggers_attach(triggers, node, &lift_trigger, NULL) &&
              !vela_triggers_step(triggers, NULL, 1) &&
              vela_node_world_position(scene, node).y == 2;
    vela_triggers_destroy(triggers);
    vela_scene_destroy(scene);
    return !ok;
}
