/* The forward pipeline: the passes that draw a view. */
#ifndef VELA_RENDER_FORWARD_H
#define VELA_RENDER_FORWARD_H

#include "render/plan/plan.h"

/* The target that holds the finished picture. */
#define VELA_PICTURE "picture"

typedef enum vela_forward_option {
    VELA_FORWARD_SKY = 1 << 0,
    /* Without it, surfaces go straight to the picture: one sample, no tone mapping, no alpha. */
    VELA_FORWARD_RESOLVE = 1 << 1,
    VELA_FORWARD_PRESENT = 1 << 2,
} vela_forward_option;

/* As vela_plan_compile. */
bool vela_forward_compile(vela_plan *plan, uint32_t options, vela_allocator allocator,
                          vela_error *error);

#endif
