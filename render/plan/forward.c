#include "render/plan/forward.h"

bool vela_forward_compile(vela_plan *plan, uint32_t options, vela_allocator allocator,
                          vela_error *error)
{
    bool resolve = options & VELA_FORWARD_RESOLVE;
    const char *color = resolve ? "light" : VELA_PICTURE;
    const vela_target targets[] = {
        {"light", VELA_TARGET_LIGHT, .multisampled = true},
        {"depth", VELA_TARGET_DEPTH, .multisampled = true},
        {VELA_PICTURE, VELA_TARGET_SRGB, .result = true},
        {"window", VELA_TARGET_WINDOW, .result = options & VELA_FORWARD_PRESENT},
    };
    vela_pass passes[5];
    uint32_t count = 0;
    passes[count++] =
        (vela_pass){"solid", VELA_PASS_QUEUE, VELA_SHADER_SURFACE, "/solid", {color, "depth"}};
    if (options & VELA_FORWARD_SKY)
        passes[count++] =
            (vela_pass){"sky", VELA_PASS_SCREEN, VELA_SHADER_SKY, .writes = {color, "depth"}};
    passes[count++] =
        (vela_pass){"blend", VELA_PASS_QUEUE, VELA_SHADER_SURFACE, "/blend", {color, "depth"}};
    if (resolve)
        passes[count++] = (vela_pass){"resolve", VELA_PASS_SCREEN, VELA_SHADER_RESOLVE,
                                      .writes = {VELA_PICTURE}, .reads = {color}};
    passes[count++] =
        (vela_pass){"present", VELA_STEP_COPY, .writes = {"window"}, .reads = {VELA_PICTURE}};
    vela_plan_desc desc = {targets, passes, VELA_COUNT_OF(targets), count, allocator};
    return vela_plan_compile(plan, &desc, error);
}
