#ifndef VELA_BENCH_SCRIPT_UI_H
#define VELA_BENCH_SCRIPT_UI_H

#include "bench/harness/harness.h"

void bench_ui(bench_suite *suite);

#endif
