/* Passes that run programs: post effects, compute, and queues of one's own. */
#include <vela/effect.h>
#include <vela/pipeline.h>

#include "tests/render/stage.h"

#define IMAGE "layout(local_size_x = 8, local_size_y = 8) in;\nlayout(rgba16f) writeonly uniform "
#define HALF_RED(green)                                                                            \
    IMAGE "image2D made;\nvoid main() { ivec2 at = ivec2(gl_GlobalInvocationID);"                  \
          "imageStore(made, at, vec4(at.y < 10, " green ", 0, 1)); }"
#define SCREEN "in vec2 uv;\nout vec4 color;\n"

static const vela_place at_end = {.within = "post"};

static vela_pass_desc post(stage *s, const char *name, const char *glsl)
{
    return (vela_pass_desc){name, .program = make_effect(s, (vela_effect_desc){.fragment = glsl}),
                            .reads = {{"picture", "source"}}, .colors = {{"picture"}}};
}

static vela_pass_desc compute(stage *s, const char *name, const char *writes, const char *glsl)
{
    return (vela_pass_desc){name, VELA_PASS_COMPUTE,
                            .program = make_effect(s, (vela_effect_desc){.compute = glsl}),
                            .writes = {{writes}}};
}

static void add(stage *s, vela_pass_desc pass, vela_place place)
{
    must(add_pass, &pass, place);
}

static const char halve[] = SCREEN "uniform sampler2D source;\nuniform float part = 0.5;\n"
                                   "void main() { color = texture(source, uv) * part; }";
static const char brighten[] = SCREEN "uniform sampler2D source;\n"
                                      "void main() { color = texture(source, uv) + 0.25; }";

static void post_effects_chain_in_their_order(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(0.5f, 0, 0, 1));
    add(s, post(s, "halve", halve), at_end);
    add(s, post(s, "brighten", brighten), at_end);
    draw(s);
    assert_color(s, 0, 0, 0.5f, 0.25f, 0.25f);
    must(move_pass, "halve", at_end);
    s->view.samples = 4;
    draw(s);
    assert_color(s, 0, 0, 0.375f, 0.125f, 0.125f);
    must(set_value, "/halve/part", &(float){1}, 1);
    draw(s);
    assert_color(s, 0, 0, 0.75f, 0.25f, 0.25f);
}

static void compute_makes_a_texture_for_a_material(void **state)
{
    stage *s = *state;
    must(add_resource,
         &((vela_resource_desc){"made", 0, VELA_PERSISTENT, 20, 20, .mipmaps = true}));
    must(add_flow, "generate", VELA_ONCE, (vela_place){.before = "main"});
    vela_pass_desc pass = compute(s, "make", "made", HALF_RED("0"));
    add(s, pass, (vela_place){.within = "generate"});
    vela_material material = unlit(1, 1, 1, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture =
        vela_renderer_resource_texture(s->renderer, "made", NULL);
    vela_node node = show(s, square(), material);
    draw(s);
    assert_color(s, 0.8f, 0.5f, 1, 0, 0);
    assert_color(s, 0.8f, -0.5f, 0, 0, 0);

    assert_true(vela_effect_replace(s->assets, pass.program,
                                    &(vela_effect_desc){.compute = HALF_RED("1")}, NULL));
    vela_node_set_scale(s->scene, node, (vela_vec3){0.1f, 0.1f, 1});
    vela_node_set_position(s->scene, node, (vela_vec3){0.0625f, 0.0625f, 0});
    draw(s);
    assert_color(s, 0.06f, 0.06f, 0.5f, 1, 0); /* From the last mipmap. */
}

static void a_small_view_lends_its_last_level(void **state)
{
    stage *s = *state;
    must(add_resource, &((vela_resource_desc){"made", .mipmaps = true}));
    vela_pass_desc make = compute(s, "make", "made", HALF_RED("0"));
    make.writes[0].level = 8;
    add(s, make, at_end);
    vela_pass_desc tint =
        post(s, "tint", SCREEN "void main() { color = vec4(0.0, 0.5, 0.0, 0.0); }");
    add(s,
        (vela_pass_desc){"tint", .program = tint.program, .blend = VELA_PASS_ADDS,
                         .colors = {{"made", VELA_LOAD_KEEP, .level = 8}}},
        at_end);
    vela_pass_desc last = post(s, "last",
                               SCREEN "uniform sampler2D source;\n"
                                      "void main() { color = textureLod(source, uv, 8.0); }");
    last.reads[0].resource = "made";
    add(s, last, at_end);
    draw(s);
    assert_color(s, 0, 0, 1, 0.5f, 0);
}

static void a_flow_computes_with_no_frame(void **state)
{
    stage *s = *state;
    must(add_resource, &((vela_resource_desc){"Count", VELA_FORMAT_BUFFER, .bytes = 16}));
    must(add_resource, &((vela_resource_desc){"faces", 0, VELA_PERSISTENT, 2, 2, .cube = true}));
    must(add_flow, "work", VELA_ON_REQUEST, (vela_place){0});
    vela_pass_desc count = compute(s, "count", "Count",
                                   "layout(local_size_x = 4) in;\nbuffer Count { uint total; };\n"
                                   "void main() { atomicAdd(total, 1u); }");
    count.groups[0] = 25;
    add(s, count, (vela_place){.within = "work"});
    vela_pass_desc spread =
        compute(s, "spread", "faces",
                IMAGE "imageCube faces;\nreadonly buffer Count { uint total; };\nvoid main() {"
                      "ivec3 at = ivec3(gl_GlobalInvocationID);"
                      "imageStore(faces, at, vec4(total, at.z, 0, 0)); }");
    spread.reads[0].resource = "Count";
    add(s, spread, (vela_place){.before = "count"});
    vela_vec4 texels[6][4];
    for (int run = 0; run < 2; run++) {
        must(run_flow, "work");
        must(read_resource, "faces", texels, sizeof texels);
        for (int face = 0; face < 6; face++)
            assert_true(texels[face][3].x == 100 && texels[face][3].y == (float)face);
    }
}

static void a_queue_of_ones_own_samples_the_scene(void **state)
{
    stage *s = *state;
    must(add_queue, &((vela_queue_desc){"/glass", VELA_ORDER_FRONT_TO_BACK, "lens"}));
    must(set_value, "/lens/gain", &(float){0.5f}, 1);
    add(s,
        (vela_pass_desc){"refract", .queue = "/glass", .reads = {{"picture", "behind"}},
                         .colors = {{"picture"}}},
        at_end);
    vela_material glass = unlit(1, 1, 1, 1);
    glass.effect = make_effect(
        s, (vela_effect_desc){
               .vertex = "void main() { gl_Position = vec4(vela_position.xy, 0.5, 1.0); }",
               .fragment = "pass uniform sampler2D behind;\npass uniform float gain = 1.0;\n"
                           "out vec4 color;\nvoid main() { color = gain * "
                           "texelFetch(behind, ivec2(gl_FragCoord), 0).grba; }",
               .settings = "queue: /glass"});
    show(s, square(), glass);
    s->view.background.color.x = 1;
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);
    assert_color(s, 1.5f, 0, 1, 0, 0);
}

/* Neither writes depth, and the last to be drawn covers nearly all of the other. */
static void a_queue_draws_in_its_order(void **state)
{
    stage *s = *state;
    vela_node_translate(s->scene, show(s, square(), unlit(1, 0, 0, 0.999f)), (vela_vec3){0, 0, 1});
    show(s, square(), unlit(0, 1, 0, 0.999f));
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    must(add_queue, &((vela_queue_desc){"/blend", VELA_ORDER_FRONT_TO_BACK}));
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
}

static void programs_that_do_not_suit_their_pass_are_refused(void **state)
{
    stage *s = *state;
    s->view.samples = 4;
    draw(s);
    vela_pass_desc pass = post(s, "mine", halve);
    pass.reads[0].name = "other";
    must_fail(VELA_ERROR_NOT_FOUND, "'source', which is not among its reads", add_pass, &pass,
              at_end);
    pass.reads[0] = (vela_pass_binding){"light", "source"};
    must_fail(VELA_ERROR_ARGUMENT, "'source' as sampler2DMS", add_pass, &pass, at_end);
    pass.program = compute(s, "", "", "layout(local_size_x = 1) in;\nvoid main() {}").program;
    must_fail(VELA_ERROR_ARGUMENT, "is for a compute pass", add_pass, &pass, at_end);

    s->view.background.color.x = 1;
    pass = post(s, "mine", halve);
    add(s, pass, at_end);
    draw(s);
    vela_effect_desc greedy = {.fragment = SCREEN "uniform sampler2D other;\n"
                                                  "void main() { color = texture(other, uv); }"};
    assert_true(vela_effect_replace(s->assets, pass.program, &greedy, NULL));
    draw(s);
    assert_color(s, 0, 0, 0.5f, 0, 0);
    assert_int_equal(s->warnings, 1);
    s->warnings = 0;
}

static void ignore(const vela_render_event *event, void *user)
{
    (void)event, (void)user;
}

static void a_steady_frame_allocates_and_compiles_nothing(void **state)
{
    stage *s = *state;
    vela_node node = show(s, square(), matte(1));
    show(s, square(), unlit(1, 0, 0, 0.5f));
    must(add_resource, &((vela_resource_desc){"made", 0, VELA_PERSISTENT, 20, 20}));
    add(s, compute(s, "make", "made", HALF_RED("0")), at_end);
    add(s, post(s, "halve", halve), at_end);
    vela_renderer_on(s->renderer, VELA_CAMERA_END, ignore, NULL, NULL);
    add_node(s, (vela_node_desc){.position = {0, 0, 10},
                                 .camera = &(vela_camera){0, 4, .viewport = {0, 0, 0.25f, 0.25f}}});
    s->view = (vela_view){SIDE, SIDE, s->view.camera, .samples = 4, .time_passes = true};
    long allocations = 0;
    uint32_t compiled = 0;
    for (int frame = 0; frame < 12; frame++) {
        if (frame == 2) {
            allocations = s->memory.allocations;
            compiled = vela_renderer_statistics(s->renderer).compiled_programs;
        }
        vela_node_translate(s->scene, node, (vela_vec3){0.1f, 0, 0});
        must(set_value, "/halve/part", &(float){(float)frame}, 1);
        draw(s);
    }
    /* Plans are compiled with the same allocator, so none was. */
    assert_int_equal(s->memory.allocations, allocations);
    assert_true(compiled >= 5);
    assert_int_equal(vela_renderer_statistics(s->renderer).compiled_programs, compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(post_effects_chain_in_their_order),
        picture_test(compute_makes_a_texture_for_a_material),
        picture_test(a_small_view_lends_its_last_level),
        picture_test(a_flow_computes_with_no_frame),
        picture_test(a_queue_of_ones_own_samples_the_scene),
        picture_test(a_queue_draws_in_its_order),
        picture_test(programs_that_do_not_suit_their_pass_are_refused),
        picture_test(a_steady_frame_allocates_and_compiles_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
