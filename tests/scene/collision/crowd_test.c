/* Characters that wander at random over rough ground with things strewn on it. */
#include "tests/scene/collision/model.h"

enum {
    WALKERS = 24
};

typedef struct park {
    vela_scene *scene;
    vela_node hills, walkers[WALKERS];
    uint64_t random;
} park;

static park open_park(uint64_t seed, vela_vec3 middle)
{
    void *state;
    assert_int_equal(open_scene(&state), 0);
    vela_scene *scene = state;
    park self = {scene,
                 add_terrain(scene, middle, (vela_vec3){30, (float)(seed % 4) + 0.5f, 30}, seed),
                 .random = seed};
    vela_asset crate = vela_mesh_box(vela_scene_assets(scene), 2, 1, 3, NULL);
    for (int i = 0; i < 60; i++) {
        vela_transform place = random_transform(&self.random);
        vela_vec3 at = {6 * place.position.x, 1 + place.position.y, 6 * place.position.z};
        add_collider(scene,
                     (vela_node_desc){.parent = self.hills,
                                      at,
                                      i % 2 ? place.rotation : (vela_quat){0},
                                      place.scale,
                                      crate},
                     random_collider(&self.random));
    }
    for (int i = 0; i < 4; i++) {
        vela_vec3 at = {i == 0 ? 13 : i == 1 ? -13 : 0, 0, i == 2 ? 13 : i == 3 ? -13 : 0};
        add_block(scene, vela_vec3_add(middle, at),
                  (vela_vec3){i < 2 ? 0.01f : 30, 200, i < 2 ? 30 : 0.01f}, i % 2);
    }
    for (int i = 0; i < WALKERS; i++) {
        vela_vec3 at = {(float)(i % 6 * 4 - 10), 8, (float)(i / 6 % 4 * 4 - 6)};
        self.walkers[i] = add_character(scene, vela_vec3_add(middle, at),
                                        (vela_character){0.2f + 0.1f * (float)(i % 4),
                                                         1.2f + 0.2f * (float)(i % 5),
                                                         0.2f * (float)(i % 3), .gravity = 25});
    }
    return self;
}

static void close_park(park *self)
{
    close_scene(&(void *){self->scene});
}

static void wander(park *self, vela_jobs *jobs)
{
    for (int i = 0; i < WALKERS; i++) {
        vela_character *walker = vela_node_character(self->scene, self->walkers[i]);
        uint32_t choice = random_below(&self->random, 200);
        if (choice < 8)
            walker->walk = vela_vec3_scale(random_vec3(&self->random, -1, 1),
                                           choice == 0 ? 150 : (float)choice - 1);
        else if (choice < 11 && walker->grounded)
            walker->velocity.y = 8;
    }
    assert_non_null(vela_collision_step(self->scene, jobs, DT, NULL));
}

static void nobody_ends_inside_or_below_anything(void **state)
{
    (void)state;
    static model truth;
    for (uint64_t seed = 0; seed < 4; seed++) {
        vela_vec3 middle = seed == 2 ? (vela_vec3){4000, 100, -4000} : (vela_vec3){0};
        park self = open_park(seed, middle);
        read_model(&truth, self.scene);
        uint32_t grounded = 0;
        for (int round = 0; round < 300; round++) {
            wander(&self, NULL);
            for (int i = 0; i < WALKERS; i++) {
                const vela_character *walker = vela_node_character(self.scene, self.walkers[i]);
                vela_vec3 feet = vela_node_world_position(self.scene, self.walkers[i]);
                assert_true(fabsf(feet.x - middle.x) < 13 && fabsf(feet.z - middle.z) < 13);
                assert_true(feet.y >
                            vela_terrain_height(self.scene, self.hills, feet.x, feet.z) - 0.02f);
                assert_false(walker->crushed);
                grounded += walker->grounded;
                if ((round + i) % 12)
                    continue;
                vela_probe body = {
                    {feet.x, feet.y + walker->height / 2, feet.z}, walker->radius, walker->height};
                float gap = gap_to(&truth, &body, (vela_node){0});
                if (gap < -5e-3f ||
                    (walker->grounded && walker->ground.id == self.hills.id && gap > 5e-3f))
                    fail_msg("seed %d, round %d, walker %d: a gap of %g", (int)seed, round, i, gap);
            }
        }
        assert_true(grounded > 300 * WALKERS / 4);
        close_park(&self);
    }
}

static void any_number_of_workers_gives_the_same_walk(void **state)
{
    (void)state;
    vela_vec3 ends[VELA_COUNT_OF(WORKER_COUNTS)][WALKERS];
    for (size_t run = 0; run < VELA_COUNT_OF(WORKER_COUNTS); run++) {
        vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = WORKER_COUNTS[run]}, NULL);
        park self = open_park(5, (vela_vec3){0});
        vela_node paddle = add_block(self.scene, (vela_vec3){0}, (vela_vec3){20, 6, 0.2f}, true);
        add_collider(self.scene, (vela_node_desc){0},
                     (vela_collider){VELA_COLLIDER_SPHERE, .radius = 9, .trigger = true});
        for (int round = 0; round < 100; round++) {
            vela_node_rotate(self.scene, paddle, (vela_vec3){0, 1, 0}, 0.03f);
            wander(&self, jobs);
        }
        for (int i = 0; i < WALKERS; i++) {
            vela_vec3 feet = ends[run][i] = vela_node_world_position(self.scene, self.walkers[i]);
            assert_true(feet.y >
                        vela_terrain_height(self.scene, self.hills, feet.x, feet.z) - 0.02f);
        }
        assert_memory_equal(ends[run], ends[0], sizeof ends[0]);
        close_park(&self);
        vela_jobs_destroy(jobs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_ends_inside_or_below_anything),
        cmocka_unit_test(any_number_of_workers_gives_the_same_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
