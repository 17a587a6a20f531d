#ifndef VELA_BASE_MATH_FINITE_H
#define VELA_BASE_MATH_FINITE_H

#include <math.h>
#include <vela/common.h>

static inline bool vela_all_finite(const float *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}

#endif
