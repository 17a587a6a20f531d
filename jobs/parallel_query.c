#include <vela/edits.h>
#include <vela/jobs.h>

typedef struct query_loop {
    vela_query *query;
    vela_edits *edits, *const *branches;
    vela_run_function *visit;
    void *user;
} query_loop;

static void visit_parts(void *user, uint32_t first, uint32_t end)
{
    const query_loop *loop = user;
    for (uint32_t part = first; part < end; part++) {
        for (vela_run run = vela_query_part(loop->query, part); vela_run_next(&run);) {
            run.edits = loop->branches ? loop->branches[part] : loop->edits;
            loop->visit(loop->user, &run);
        }
    }
}

void vela_parallel_query(vela_jobs *jobs, vela_query *query, vela_edits *edits,
                         vela_run_function *visit, void *user)
{
    uint32_t parts = vela_query_begin_parts(query);
    query_loop loop = {query, edits, edits && parts > 1 ? vela_edits_branch(edits, parts) : NULL,
                       visit, user};
    /* With no memory for branches, one thread fills the queue itself, in the same order. */
    vela_parallel_for(edits && !loop.branches ? NULL : jobs, parts, 1, visit_parts, &loop);
}
