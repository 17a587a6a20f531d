#define VELA_KERNEL_FILE
#include "app/sound/resample.h"

void VELA_KERNEL(vela_resample)(const float *in, float first, float step, float *out)
{
    vela_floats frames;
    for (int lane = 0; lane < VELA_LANES; lane++)
        frames[lane] = (float)lane;
    for (int i = 0; i < VELA_BLOCK_FRAMES; i += VELA_LANES, frames += VELA_LANES) {
        vela_floats places = first + frames * step;
        vela_ints whole = __builtin_convertvector(places, vela_ints);
        vela_floats t = places - __builtin_convertvector(whole, vela_floats);
        union {
            vela_floats taps[4];
            vela_quad quads[4][VELA_QUADS];
        } gathered;
#pragma GCC unroll 16
        for (int lane = 0; lane < VELA_LANES; lane++)
            memcpy(&gathered.quads[lane % 4][lane / 4], in + whole[lane], sizeof(vela_quad));
        vela_floats_transpose(gathered.taps);
        vela_floats a = gathered.taps[0], b = gathered.taps[1];
        vela_floats c = gathered.taps[2], d = gathered.taps[3];
        vela_floats curve =
            b + 0.5f * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
        memcpy(out + i, &curve, sizeof curve);
    }
}
