/* Letting characters sleep. A step depends only on the character and on the solids around it. So if
 * one changed nothing, neither will the next while those stay the same, and sleeping cannot be told
 * from stepping. Comparing a hash of them means that no kind of edit has to wake anybody. */
#include "scene/collision/walker.h"
#include "scene/scene.h"

typedef struct survey {
    const vela_solid_filter *filter;
    uint64_t sum;
} survey;

/* The asset that gives a solid its triangles, or null. */
static vela_asset source_of(const vela_collision *collision, const vela_solid *solid)
{
    const vela_scene *scene = collision->scene;
    const vela_terrain *terrain =
        solid->form == VELA_SOLID_TERRAIN
            ? vela_component_get(scene->graph, solid->body.node, scene->builtins.terrain)
            : NULL;
    return terrain ? terrain->heights : collision->shapes.all.items[solid->body.shape].mesh;
}

static float note_solid(void *user, uint32_t number, float reach)
{
    survey *self = user;
    const vela_collision *collision = self->filter->collision;
    const vela_solid *solid = &collision->solids.items[number];
    if (!vela_solid_passes(self->filter, solid))
        return reach;
    vela_asset source = source_of(collision, solid);
    struct {
        vela_body body;
        uint64_t owner, role, source, revision;
    } facts = {solid->body, solid->owner.id, solid->role, source.id,
               source.id ? vela_asset_revision(collision->scene->assets, source) : 0};
    /* A character's node may turn, which changes nothing for the others. */
    if (solid->role == VELA_ROLE_CHARACTER)
        facts.body.world = (vela_affine){0};
    self->sum += vela_hash_bytes(&facts, sizeof facts);
    if (solid->form == VELA_SOLID_HULL)
        self->sum += vela_hash_bytes(&solid->hull, sizeof solid->hull);
    return reach;
}

uint64_t vela_walker_survey(const vela_walker *self, vela_vec3 feet, vela_vec3 margin)
{
    vela_hull hull = vela_walker_hull(self, feet);
    vela_course way = vela_course_of(&hull, (vela_vec3){0});
    way.extent = vela_vec3_add(way.extent, margin);
    const vela_collision *collision = self->filter.collision;
    survey found = {&self->filter, vela_hash_bytes(&feet, sizeof feet)};
    collision->cast(&collision->placement.tree, &way, 0,
                    self->filter.layers ? self->filter.layers : UINT32_MAX, note_solid, &found);
    return found.sum;
}
