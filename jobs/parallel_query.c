#include <vela/edits.h>
#include <vela/jobs.h>

#include "base/memory.h"

typedef struct query_loop {
    vela_query *query;
    vela_edits *const *branches;
    vela_run_function *visit;
    void *user;
} query_loop;

static void visit_parts(void *user, uint32_t first, uint32_t end)
{
    const query_loop *loop = user;
    for (uint32_t part = first; part < end; part++) {
        for (vela_run run = vela_query_part(loop->query, part); vela_run_next(&run);) {
            run.edits = loop->branches ? loop->branches[part] : NULL;
            loop->visit(loop->user, &run);
        }
    }
}

bool vela_parallel_query(vela_jobs *jobs, vela_query *query, vela_edits *edits,
                         vela_run_function *visit, void *user, vela_error *error)
{
    query_loop loop = {.query = query, .visit = visit, .user = user};
    uint32_t parts = vela_query_begin_parts(query);
    if (edits && parts) {
        loop.branches = vela_edits_branch(edits, parts);
        if (!loop.branches)
            return vela_fail_memory(error);
    }
    vela_parallel_for(jobs, parts, 1, visit_parts, &loop);
    return true;
}
