#include "bench/content/usd/contender.h"

#include <vela/stage.h>

static void add_position(void *sum, vela_prim prim, const vela_usd_matrix *world)
{
    (void)prim;
    *(double *)sum += 1 + world->m[3][0] + world->m[3][1] + world->m[3][2];
}

static double count_specs(const vela_usd_layer *layer, vela_usd_spec spec)
{
    double count = 1;
    for (spec = vela_usd_spec_first_child(layer, spec); spec;
         spec = vela_usd_spec_next_sibling(layer, spec))
        count += count_specs(layer, spec);
    return count;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    vela_error error;
    double start = bench_seconds(), sum = 0;
    if (strcmp(argv[1], "parse") == 0) {
        vela_usd_layer *layer = vela_usd_layer_open(NULL, argv[2], &error);
        double seconds = bench_seconds() - start;
        bench_require(layer, &error);
        contender_finish(seconds, count_specs(layer, VELA_USD_ROOT));
    }
    vela_stage *stage = vela_stage_open(&(vela_stage_desc){.path = argv[2]}, &error);
    bench_require(stage && vela_stage_visit(stage, vela_stage_root(stage), VELA_DEFAULT_TIME,
                                            add_position, &sum, &error),
                  &error);
    contender_finish(bench_seconds() - start, sum);
}
