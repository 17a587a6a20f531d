/* The collider and character components: their fields, defaults and limits. */
#include "assets/loading/use/client.h"
#include "scene/collision/collision.h"
#include "scene/scene.h"

#include <math.h>

#define COLLIDER(member, kind) VELA_DESCRIBE_FIELD(vela_collider, #member, member, kind)
#define CHARACTER(member, kind) VELA_DESCRIBE_FIELD(vela_character, #member, member, kind)

static const vela_field COLLIDER_FIELDS[] = {
    VELA_DESCRIBE_CHOICE(vela_collider, "type", type, "mesh box sphere capsule none"),
    COLLIDER(size, VEC3),
    COLLIDER(radius, FLOAT),
    COLLIDER(height, FLOAT),
    COLLIDER(center, VEC3),
    COLLIDER(mesh, ASSET),
    COLLIDER(layers, UINT32),
    COLLIDER(trigger, BOOL),
    COLLIDER(senses, UINT32),
};
static const vela_field CHARACTER_FIELDS[] = {
    CHARACTER(radius, FLOAT),      CHARACTER(height, FLOAT),     CHARACTER(step_height, FLOAT),
    CHARACTER(slope_limit, FLOAT), CHARACTER(gravity, FLOAT),    CHARACTER(layers, UINT32),
    CHARACTER(blocked_by, UINT32), CHARACTER(walk, VEC3),        CHARACTER(velocity, VEC3),
    CHARACTER(grounded, BOOL),     CHARACTER(hit_ceiling, BOOL), CHARACTER(crushed, BOOL),
    CHARACTER(ground, VERTEX),     CHARACTER(wall, VERTEX),      CHARACTER(ground_normal, VEC3),
    CHARACTER(wall_normal, VEC3),  CHARACTER(motion, VEC3),      CHARACTER(turn, FLOAT),
};

bool vela_collision_register(vela_scene *scene, vela_error *error)
{
    vela_component_desc collider = {"vela.collider", sizeof(vela_collider),
                                    .fields = COLLIDER_FIELDS,
                                    .field_count = VELA_COUNT_OF(COLLIDER_FIELDS)};
    vela_component_desc character = {"vela.character", sizeof(vela_character),
                                     .fields = CHARACTER_FIELDS,
                                     .field_count = VELA_COUNT_OF(CHARACTER_FIELDS)};
    return (scene->builtins.collider = vela_component_register(scene->graph, &collider, error))
               .id &&
           (scene->builtins.character = vela_component_register(scene->graph, &character, error))
               .id;
}

static float or_default(float value, float fallback)
{
    return value == 0 ? fallback : value;
}

static float sum_of(vela_vec3 v)
{
    return v.x + v.y + v.z;
}

bool vela_collider_resolve(const vela_scene *scene, const vela_collider *given,
                           vela_collider *collider, vela_error *error)
{
    vela_vec3 size = given->size;
    if ((unsigned)given->type > VELA_COLLIDER_NONE)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%d is not a type of collider",
                         (int)given->type);
    if (!isfinite(sum_of(size) + sum_of(given->center) + given->radius + given->height) ||
        size.x < 0 || size.y < 0 || size.z < 0 || given->radius < 0 || given->height < 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a collider has a size that is negative, or a number that is not finite");
    if (given->type == VELA_COLLIDER_MESH &&
        (given->trigger || sum_of(size) + given->radius + given->height > 0))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a collider that is a trigger or has a size needs a type: box, sphere or "
                         "capsule");
    if (given->mesh.id &&
        (!scene->assets || !vela_asset_can_be(scene->assets, given->mesh, VELA_ASSET_MESH)))
        return vela_fail(error, VELA_ERROR_HANDLE, "a collider's `mesh` is not a mesh");
    *collider = *given;
    collider->size =
        (vela_vec3){or_default(size.x, 1), or_default(size.y, 1), or_default(size.z, 1)};
    collider->radius = or_default(given->radius, 0.5f);
    collider->height = given->type == VELA_COLLIDER_CAPSULE ? or_default(given->height, 2) : 0;
    collider->layers = given->layers ? given->layers : VELA_LAYER_DEFAULT;
    return true;
}

bool vela_character_resolve(const vela_character *given, vela_character *character,
                            vela_error *error)
{
    *character = *given;
    character->radius = or_default(given->radius, 0.4f);
    character->height = or_default(given->height, VELA_MAX(1.8f, 2 * character->radius));
    character->step_height = VELA_MAX(or_default(given->step_height, 0.35f), 0);
    character->slope_limit = or_default(given->slope_limit, vela_radians(50));
    character->gravity = VELA_MAX(or_default(given->gravity, 9.81f), 0);
    character->layers = given->layers ? given->layers : VELA_LAYER_DEFAULT;
    if (!isfinite(given->radius + given->height + given->step_height + given->slope_limit +
                  given->gravity + sum_of(given->walk) + sum_of(given->velocity)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a character has a number that is not finite");
    if (character->radius < 0.01f || character->height < 2 * character->radius)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a character's radius (%g) must be from 0.01 to half its height (%g)",
                         character->radius, character->height);
    return (character->slope_limit > 0 && character->slope_limit <= vela_radians(85)) ||
           vela_fail(error, VELA_ERROR_ARGUMENT,
                     "a character's slope limit (%g) must be in radians, and 85 degrees at most",
                     character->slope_limit);
}

vela_hull vela_round_hull(vela_vec3 center, float radius, float height)
{
    return (vela_hull){VELA_HULL_ROUND, radius, center, {{0, VELA_MAX(height / 2 - radius, 0), 0}}};
}

vela_hull vela_box_hull(vela_vec3 center, vela_vec3 size)
{
    return (vela_hull){
        VELA_HULL_BOX, 0, center, {{size.x / 2, 0, 0}, {0, size.y / 2, 0}, {0, 0, size.z / 2}}};
}

bool vela_node_set_collider(vela_scene *scene, vela_node node, const vela_collider *collider,
                            vela_error *error)
{
    if (!collider)
        return vela_component_remove(scene->graph, node, scene->builtins.collider, error);
    return vela_collider_resolve(scene, collider, &(vela_collider){0}, error) &&
           vela_component_set(scene->graph, node, scene->builtins.collider, collider, error);
}

vela_collider *vela_node_collider(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.collider);
}

bool vela_node_set_character(vela_scene *scene, vela_node node, const vela_character *character,
                             vela_error *error)
{
    if (!character)
        return vela_component_remove(scene->graph, node, scene->builtins.character, error);
    return vela_character_resolve(character, &(vela_character){0}, error) &&
           vela_component_set(scene->graph, node, scene->builtins.character, character, error);
}

vela_character *vela_node_character(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.character);
}
