/* Turns ordered passes into steps: their targets, loads and stores, shared memory and barriers. */
#include "render/plan/plan.h"

typedef struct stepper {
    vela_plan *plan;
    const vela_allocator *allocator;
    uint32_t holders[VELA_MOST_RESOURCES]; /* The target that holds each resource now. */
    const vela_pass_entry *discarders[VELA_MOST_RESOURCES]; /* The pass that threw it away. */
    vela_error *error;
} stepper;

/* Whether `later` always runs straight after `earlier`, but for flows like them in between. */
static bool run_together(const vela_pass_entry *earlier, const vela_pass_entry *later)
{
    for (const vela_pass_entry *at = earlier + 1; at <= later; at++)
        if (!at->rank && (at->cadence != earlier->cadence || at->cadence >= VELA_ONCE))
            return false;
    return true;
}

static uint32_t add_target(stepper *s, uint32_t resource)
{
    vela_plan *plan = s->plan;
    vela_target target = {plan->pipeline->resources.items[resource].desc, resource,
                          plan->steps.count, plan->steps.count, plan->targets.count + 1};
    return vela_array_push(s->allocator, &plan->targets, target) ? plan->targets.count
                                                                 : vela_fail_memory(s->error);
}

static bool began_nearby(const stepper *s, const vela_target *target, const vela_step *step)
{
    return target->first == s->plan->steps.count ||
           run_together(s->plan->steps.items[target->first].flow, step->flow);
}

static bool push_step(stepper *s, const vela_step *step)
{
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        if (!step->uses[port].target)
            continue;
        vela_target *target = vela_plan_target(s->plan, step->uses[port]);
        target->last = s->plan->steps.count;
        if (!target->desc.lifetime && !began_nearby(s, target, step))
            return vela_fail(s->error, VELA_ERROR_FORMAT,
                             "'%s' must be persistent, as flow '%s' also uses it, at other times",
                             target->desc.name,
                             s->plan->steps.items[target->first].flow->pass.name);
    }
    return vela_array_push(s->allocator, &s->plan->steps, *step) || vela_fail_memory(s->error);
}

static bool fail_discarded(const stepper *s, uint32_t resource)
{
    return vela_fail(s->error, VELA_ERROR_FORMAT, "it needs '%s', which pass '%s' does not store",
                     s->plan->pipeline->resources.items[resource].desc.name,
                     s->discarders[resource]->pass.name);
}

static bool use_read(stepper *s, vela_step *step, uint32_t port)
{
    vela_mention said = vela_pass_mention(&step->work->pass, port);
    uint32_t resource = vela_plan_resource(s->plan, said.resource);
    if (said.define && !s->holders[resource] &&
        !s->plan->pipeline->resources.items[resource].desc.lifetime)
        return true;
    if (s->discarders[resource])
        return fail_discarded(s, resource);
    if (!s->holders[resource] && !(s->holders[resource] = add_target(s, resource)))
        return false;
    step->uses[port] = (vela_use){s->holders[resource], .load = VELA_LOAD_KEEP};
    return true;
}

static bool samples(const vela_step *step, uint32_t target)
{
    for (uint32_t port = VELA_PORT_READS; target && port < VELA_PORT_WRITES; port++)
        if (step->uses[port].target == target)
            return true;
    return false;
}

static bool sample_a_copy(stepper *s, vela_step *step, uint32_t resource)
{
    uint32_t original = s->holders[resource], copy = add_target(s, resource);
    if (!copy)
        return false;
    s->plan->targets.items[copy - 1].desc.lifetime = VELA_TRANSIENT;
    for (uint32_t port = VELA_PORT_READS; port < VELA_PORT_WRITES; port++)
        if (step->uses[port].target == original)
            step->uses[port].target = copy;
    vela_step copying = {step->flow, step->pass, step->work, VELA_PASS_COPY};
    copying.uses[VELA_PORT_READS] = (vela_use){original, .load = VELA_LOAD_KEEP};
    copying.uses[VELA_PORT_WRITES] = (vela_use){copy, .load = VELA_LOAD_DISCARD};
    return push_step(s, &copying);
}

/* A pass cannot sample what it draws to. It draws to new memory if it leaves nothing of the old,
 * and nothing outside expects the old; otherwise it samples a copy. */
static bool part_from_read(stepper *s, vela_step *step, uint32_t resource, bool replaces)
{
    vela_target *old = &s->plan->targets.items[s->holders[resource] - 1];
    if (!replaces || (old->desc.lifetime && !(old->fresh && began_nearby(s, old, step))))
        return sample_a_copy(s, step, resource);
    old->desc.lifetime = VELA_TRANSIENT;
    s->holders[resource] = 0;
    return true;
}

/* Whether an earlier step wrote this level and layer. */
static bool was_written(const vela_plan *plan, vela_use use)
{
    for (uint32_t i = 0; i < plan->steps.count; i++)
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
            vela_use earlier = plan->steps.items[i].uses[port];
            if (earlier.target == use.target && !vela_port_reads(port) &&
                (port > VELA_PORT_DEPTH || earlier.layer == use.layer) &&
                (plan->steps.items[i].kind == VELA_PASS_COPY || earlier.level == use.level))
                return true;
        }
    return false;
}

static bool choose_load(stepper *s, vela_use *use, uint32_t port, vela_load_action asked,
                        bool replaces)
{
    const vela_target *target = vela_plan_target(s->plan, *use);
    bool lasts = target->desc.lifetime && target->resource != VELA_PICTURE;
    bool holds = lasts || was_written(s->plan, *use);
    if (asked == VELA_LOAD_KEEP && !holds)
        return vela_fail(s->error, VELA_ERROR_NOT_FOUND,
                         "it keeps '%s', which no earlier pass writes", target->desc.name);
    if (asked)
        use->load = asked;
    else if (replaces || (!holds && port > VELA_PORT_DEPTH && !target->desc.bytes))
        use->load = VELA_LOAD_DISCARD;
    else
        use->load = holds ? VELA_LOAD_KEEP : VELA_LOAD_CLEAR;
    return use->load != VELA_LOAD_KEEP || !s->discarders[target->resource] ||
           fail_discarded(s, target->resource);
}

/* `first` and `last` say where the step stands within its pass. */
static bool use_write(stepper *s, vela_step *step, uint32_t port, bool first, bool last)
{
    bool attached = port <= VELA_PORT_DEPTH, continues = attached && !first;
    const vela_pass_desc *pass = &(attached ? step->pass : step->work)->pass;
    vela_mention said = vela_pass_mention(pass, port);
    uint32_t resource = vela_plan_resource(s->plan, said.resource), *holder = &s->holders[resource];
    bool replaces = !continues && vela_pass_replaces(s->plan->pipeline, pass, port);
    if (attached && samples(step, *holder) && !part_from_read(s, step, resource, replaces))
        return false;
    bool begins = !*holder;
    if (begins && !(*holder = add_target(s, resource)))
        return false;
    vela_use *use = &step->uses[port];
    *use = (vela_use){*holder, said.level, said.layer,
                      .discard = last && said.store == VELA_STORE_DISCARD};
    if (!choose_load(s, use, port, continues ? VELA_LOAD_KEEP : said.load, replaces))
        return false;
    if (begins)
        vela_plan_target(s->plan, *use)->fresh = replaces || resource == VELA_PICTURE;
    s->discarders[resource] = use->discard ? step->pass : NULL;
    return true;
}

static bool add_step(stepper *s, const vela_pass_entry *pass, const vela_pass_entry *work,
                     bool first, bool last)
{
    vela_step step = {vela_entry_parent(pass), pass, work, work->pass.kind};
    const vela_pass_entry *attacher = step.kind == VELA_PASS_COPY ? work : pass;
    bool ok = true;
    for (uint32_t port = VELA_PORT_READS; ok && port < VELA_PORT_WRITES; port++)
        ok = !vela_pass_mention(&work->pass, port).resource || use_read(s, &step, port);
    for (uint32_t port = 0; ok && port < VELA_PORT_COUNT; port++)
        if (!vela_port_reads(port) &&
            vela_pass_mention(&(port <= VELA_PORT_DEPTH ? attacher : work)->pass, port).resource)
            ok = use_write(s, &step, port, first, last);
    return (ok && push_step(s, &step)) || vela_entry_blame(work, s->error);
}

static bool add_pass(stepper *s, const vela_pass_entry *pass)
{
    const vela_pass_entry *end = vela_entry_end(s->plan->pipeline, pass), *waiting = NULL;
    bool first = true;
    for (const vela_pass_entry *subpass = pass + 1; subpass < end; subpass++) {
        if (!vela_test_holds(subpass->when, s->plan->conditions))
            continue;
        if (waiting && !add_step(s, pass, waiting, first, false))
            return false;
        first &= !waiting || waiting->pass.kind == VELA_PASS_COPY;
        waiting = subpass;
    }
    return add_step(s, pass, waiting ? waiting : pass, first, true);
}

static bool has_written_levels(const vela_plan *plan, uint32_t target)
{
    for (uint32_t i = 0; i < plan->steps.count; i++)
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++)
            if (plan->steps.items[i].uses[port].target == target &&
                plan->steps.items[i].uses[port].level)
                return true;
    return false;
}

/* Whether the flow writes the target again before anything reads it. */
static bool is_unfinished(const vela_plan *plan, const vela_step *step, uint32_t target)
{
    const vela_step *end = plan->steps.items + plan->steps.count;
    for (const vela_step *later = step + 1; later < end && later->flow == step->flow; later++) {
        if (samples(later, target))
            return false;
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++)
            if (later->uses[port].target == target)
                return true;
    }
    return false;
}

static void choose_stores(vela_plan *plan, uint32_t position)
{
    vela_step *step = &plan->steps.items[position];
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        vela_use *use = &step->uses[port];
        if (!use->target || vela_port_reads(port))
            continue;
        const vela_target *target = vela_plan_target(plan, *use);
        bool needed = target->desc.lifetime || target->last > position;
        if (port <= VELA_PORT_DEPTH && !vela_pass_mention(&step->pass->pass, port).store)
            use->discard = !needed;
        use->mipmaps = needed && target->desc.mipmaps && !has_written_levels(plan, use->target) &&
                       !is_unfinished(plan, step, use->target);
    }
}

static bool is_free_for(const vela_plan *plan, uint32_t memory, const vela_target *target)
{
    const vela_target *owner = &plan->targets.items[memory - 1];
    if (owner->memory != memory || owner->desc.lifetime ||
        !vela_same_shape(&owner->desc, &target->desc))
        return false;
    for (const vela_target *other = owner; other < target; other++)
        if (other->memory == memory && other->last >= target->first)
            return false;
    return true;
}

/* Targets come in the order of their first steps, so the first fit needs the least memory. */
static void share_memory(vela_plan *plan)
{
    for (uint32_t i = 0; i < plan->targets.count; i++) {
        vela_target *target = &plan->targets.items[i];
        for (uint32_t memory = 1; !target->desc.lifetime && memory < target->memory; memory++)
            if (is_free_for(plan, memory, target))
                target->memory = memory;
    }
}

static uint32_t access_of(const vela_plan *plan, const vela_step *step, uint32_t port)
{
    vela_use use = step->uses[port];
    if (port <= VELA_PORT_DEPTH)
        return VELA_BARRIER_ATTACH;
    if (step->kind == VELA_PASS_COPY || step->work->pass.run)
        return VELA_BARRIER_ALL;
    if (vela_plan_target(plan, use)->desc.bytes)
        return use.load == VELA_LOAD_CLEAR ? VELA_BARRIER_ALL : VELA_BARRIER_STORAGE;
    return vela_port_reads(port) ? VELA_BARRIER_SAMPLE : VELA_BARRIER_IMAGE;
}

static bool shader_writes(const vela_plan *plan, const vela_step *step, uint32_t memory)
{
    for (uint32_t port = VELA_PORT_WRITES; port < VELA_PORT_COUNT; port++)
        if (step->kind != VELA_PASS_COPY && step->uses[port].target &&
            vela_plan_target(plan, step->uses[port])->memory == memory)
            return true;
    return false;
}

/* Looks back within the flow. What other flows and frames wrote is the resource graph's concern. */
static void place_barriers(vela_plan *plan, vela_step *step)
{
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        if (!step->uses[port].target)
            continue;
        uint32_t memory = vela_plan_target(plan, step->uses[port])->memory;
        uint32_t wanted = access_of(plan, step, port);
        /* A shader's write must also wait for earlier reads, which may be of the last frame. */
        if (shader_writes(plan, step, memory))
            step->barriers |= wanted & (VELA_BARRIER_IMAGE | VELA_BARRIER_STORAGE);
        for (const vela_step *at = step; at > plan->steps.items && (--at)->flow == step->flow;) {
            if (shader_writes(plan, at, memory))
                step->barriers |= wanted;
            wanted &= ~at->barriers;
        }
    }
}

bool vela_plan_make_steps(vela_plan *plan, vela_error *error)
{
    stepper s = {plan, &plan->allocator, .error = error};
    for (uint32_t i = 0; i < plan->passes.count; i++)
        if (!add_pass(&s, plan->passes.items[i]))
            return false;
    share_memory(plan);
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        choose_stores(plan, i);
        place_barriers(plan, &plan->steps.items[i]);
    }
    return true;
}
