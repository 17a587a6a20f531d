/* Spatial queries on the frame suite's scene, on one thread. Nothing is drawn. */
#ifndef VELA_BENCH_FRAME_QUERIES_H
#define VELA_BENCH_FRAME_QUERIES_H

#include "bench/harness/harness.h"

void frame_time_queries(bench_suite *suite, uint32_t size);

#endif
