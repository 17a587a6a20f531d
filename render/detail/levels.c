#include "render/detail/levels.h"

#include "assets/detail/detail.h"
#include "assets/detail/streams.h"
#include "assets/store.h"

enum {
    SETTLING_FRAMES = 30, /* That a replaced mesh must last, to be worth the work. */
    SMALL_TRIANGLES = 16384,
    AWAITED_TRIANGLES = 65536, /* In small primitives, that a first frame waits for in all. */
    /* With no worker, a frame takes steps in making levels for primitives of so many in all. */
    UNAIDED_TRIANGLES = 2048,
    LEAST_WORK = 256, /* Fewer triangles take as long. */
    BYTES_PER_FRAME = 4 << 20,
};

typedef enum order_phase {
    COPYING, /* Its asset may go at any time. With no worker, this lasts until it is made. */
    MAKING,
    FAILED,
    SENDING,
    OVER,
} order_phase;

typedef struct vela_level_order {
    uint32_t mesh, number;
    uint64_t serial; /* Of the mesh's version. */
    _Atomic order_phase phase;
    atomic_bool abandoned;
    bool urgent; /* It is made in this frame, from the asset itself. */
    vela_arena arena;
    vela_primitive primitive;
    vela_detail_work work;
    vela_streams streams; /* Those left to copy. */
    char *copy;           /* Of the last of them. */
    size_t done;          /* Bytes of that, or of the indices that are being sent. */
    vela_range words;
} order;

typedef struct working {
    vela_level_orders *orders;
    vela_catalog *catalog;
    vela_patience patience;
    size_t room;      /* Bytes that may yet be copied in this frame. */
    uint32_t unaided; /* What is left of UNAIDED_TRIANGLES. */
} working;

/* NULL unless the version that is drawn is the asset's newest. */
static const vela_mesh *content_of(const vela_catalog *catalog, uint32_t number)
{
    const vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    return record->drawn.piece_count && !record->staged &&
                   vela_catalog_is_current(catalog, record->asset)
               ? vela_catalog_mesh_content(catalog, number)
               : NULL;
}

static vela_piece *piece_of(const vela_catalog *catalog, const order *of)
{
    const vela_mesh_version *version = &vela_catalog_mesh(catalog, of->mesh)->drawn;
    return version->serial == of->serial ? &version->pieces[of->number] : NULL;
}

static bool place_order(working *w, uint32_t mesh, uint32_t number)
{
    vela_catalog *catalog = w->catalog;
    vela_mesh_version *version = &vela_catalog_mesh(catalog, mesh)->drawn;
    bool is_wanted = number < version->piece_count && !version->pieces[number].ordered;
    const vela_mesh *content = is_wanted ? content_of(catalog, mesh) : NULL;
    if (!content)
        return true;
    const vela_primitive *primitive = &content->primitives[number];
    if (!vela_detail_suits(primitive))
        return version->pieces[number].ordered = true;
    bool cooked = primitive->detail.level_count;
    uint64_t due = cooked || !version->replaced_in ? 0 : version->replaced_in + SETTLING_FRAMES;
    uint64_t *again = &w->orders->look_again_in;
    if (due > catalog->content.frame) {
        *again = *again ? VELA_MIN(*again, due) : due;
        return true;
    }
    order *placed = vela_allocate(&catalog->allocator, 1, sizeof *placed);
    if (!placed || !vela_array_push(&catalog->allocator, &w->orders->list, placed)) {
        vela_free(&catalog->allocator, placed);
        return false;
    }
    *placed = (order){mesh,
                      number,
                      version->serial,
                      cooked ? SENDING : COPYING,
                      .arena = {catalog->allocator},
                      .primitive = *primitive,
                      .work = {&placed->arena, &placed->primitive, content->target_count}};
    return version->pieces[number].ordered = true;
}

static bool place_orders(working *w)
{
    vela_level_orders *orders = w->orders;
    const vela_catalog *catalog = w->catalog;
    if (orders->revision == catalog->revision &&
        !(orders->look_again_in && orders->look_again_in <= catalog->content.frame))
        return true;
    orders->revision = orders->look_again_in = 0;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
        const vela_batch *batch = vela_catalog_batch(catalog, number);
        if (batch->key.mesh && !batch->level_count &&
            vela_catalog_may_simplify(catalog, &batch->key.state) &&
            !place_order(w, batch->key.mesh, batch->key.primitive))
            return false;
    }
    orders->revision = catalog->revision;
    return true;
}

/* Returns whether there is more to do. */
static bool take_step(order *in_hand)
{
    bool ok = in_hand->abandoned || vela_detail_work_step(&in_hand->work);
    if (ok && !in_hand->work.done && !in_hand->abandoned)
        return true;
    vela_detail_work_free(&in_hand->work);
    in_hand->done = 0;
    in_hand->phase = ok ? SENDING : FAILED;
    return false;
}

static bool make(void *user, vela_error *error)
{
    (void)error;
    while (take_step(user))
        continue;
    return true;
}

static void make_urgent(void *user, uint32_t first, uint32_t end)
{
    order **list = user;
    for (uint32_t i = first; i < end; i++)
        if (list[i]->urgent)
            make(list[i], NULL);
}

static size_t spend(working *w, size_t wanted)
{
    size_t bytes = VELA_MIN(wanted, w->room) & ~(size_t)3;
    w->room -= bytes;
    return bytes;
}

/* As much as the frame has room for. False if memory is short. */
static bool copy_some(working *w, order *in_hand)
{
    vela_primitive *primitive = &in_hand->primitive;
    vela_streams *streams = &in_hand->streams;
    if (!streams->items) {
        if (!vela_streams_list(&in_hand->arena, primitive, in_hand->work.target_count, streams))
            return false;
        if (primitive->indices)
            streams->items[streams->count++] = (vela_stream){(void *)&primitive->indices};
    }
    while (streams->count) {
        vela_stream stream = streams->items[streams->count - 1];
        size_t size = stream.size ? stream.size * primitive->vertex_count
                                  : sizeof(uint32_t) * primitive->index_count;
        if (!in_hand->done && !(in_hand->copy = vela_arena_allocate(&in_hand->arena, size, 1)))
            return false;
        size_t bytes = spend(w, size - in_hand->done);
        const char *from = vela_pointer_at(stream.pointer);
        memcpy(in_hand->copy + in_hand->done, from + in_hand->done, bytes);
        if ((in_hand->done += bytes) < size)
            return true;
        memcpy(stream.pointer, &in_hand->copy, sizeof in_hand->copy);
        in_hand->done = 0;
        streams->count--;
    }
    return true;
}

static bool hand_over(working *w, order *in_hand)
{
    vela_scope **scope = &w->orders->scope;
    if (!*scope && (*scope = vela_scope_open(w->catalog->assets->jobs, NULL)))
        vela_scope_set_priority(*scope, VELA_PRIORITY_LOW);
    in_hand->phase = MAKING;
    return *scope && vela_scope_start(*scope, vela_job_call("levels", make, in_hand), NULL);
}

/* For an order that this frame does not wait for. False if memory is short. */
static bool advance(working *w, order *in_hand)
{
    bool aided = vela_jobs_worker_count(w->catalog->assets->jobs);
    uint32_t cost = VELA_MAX(in_hand->primitive.index_count / 3, LEAST_WORK);
    if (!w->room || (!aided && cost > w->unaided))
        return true;
    if (!copy_some(w, in_hand))
        return false;
    if (in_hand->streams.count)
        return true;
    if (aided)
        return hand_over(w, in_hand);
    for (bool more = true; more && cost <= w->unaided; w->unaided -= cost)
        more = take_step(in_hand);
    return true;
}

static void start_making(working *w, vela_jobs *jobs)
{
    vela_level_orders *orders = w->orders;
    bool any = false;
    uint32_t left = w->patience == VELA_WAIT_FOR_SMALL ? AWAITED_TRIANGLES : 0;
    for (uint32_t i = 0; i < orders->list.count; i++) {
        order *in_hand = orders->list.items[i];
        in_hand->urgent = false;
        in_hand->abandoned |=
            !piece_of(w->catalog, in_hand) || !content_of(w->catalog, in_hand->mesh);
        if (in_hand->abandoned || in_hand->phase != COPYING)
            continue;
        uint32_t triangles = in_hand->primitive.index_count / 3;
        any |= in_hand->urgent =
            w->patience == VELA_WAIT_FOR_ALL || triangles <= VELA_MIN(left, SMALL_TRIANGLES);
        if (in_hand->urgent)
            left -= VELA_MIN(left, VELA_MAX(triangles, LEAST_WORK));
        else if (!advance(w, in_hand))
            in_hand->phase = FAILED;
    }
    if (any)
        vela_parallel_for(jobs, orders->list.count, 1, make_urgent, orders->list.items);
    if (w->patience == VELA_WAIT_FOR_ALL && orders->scope)
        vela_scope_wait(orders->scope, NULL);
}

/* Returns where to write words that the frame will upload, or NULL if memory is short. */
static uint32_t *queue_words(vela_catalog *catalog, vela_range range)
{
    const vela_allocator *allocator = &catalog->allocator;
    vela_merged_words slice = {range, vela_allocate(allocator, range.count, sizeof *slice.words)};
    if (slice.words && vela_array_push(allocator, &catalog->merged, slice))
        return slice.words;
    vela_free(allocator, slice.words);
    return NULL;
}

/* They are few, and so go all at once. */
static bool send_distant(working *w, const order *in_hand)
{
    const vela_detail *detail = &in_hand->primitive.detail;
    vela_part part = vela_distant_place(detail, in_hand->words.first);
    uint32_t first = part.first_vertex * vela_vertex_words(part.channels);
    uint32_t *words = queue_words(w->catalog, (vela_range){first, part.first_index - first});
    if (words)
        vela_primitive_pack(detail->distant, part, first, part.first_index, words);
    spend(w, (part.first_index - first) * sizeof *words);
    return words;
}

/* Queues what the frame has room for of the new indices, and once that is all, draws with them. */
static bool send(working *w, order *in_hand, vela_error *error)
{
    vela_catalog *catalog = w->catalog;
    const vela_detail *detail = &in_hand->primitive.detail;
    if (detail->index_count && !in_hand->words.count &&
        !vela_catalog_take_words(catalog, vela_detail_words(detail), &in_hand->words, error))
        return false;
    size_t size = detail->index_count * sizeof(uint32_t), bytes = spend(w, size - in_hand->done);
    if (bytes) {
        uint32_t first = (uint32_t)(in_hand->done / sizeof first);
        uint32_t *words = queue_words(
            catalog, (vela_range){in_hand->words.first + first, (uint32_t)(bytes / sizeof first)});
        if (!words)
            return vela_fail_memory(error);
        memcpy(words, detail->indices + first, bytes);
    }
    if ((in_hand->done += bytes) < size)
        return true;
    if ((detail->distant && !send_distant(w, in_hand)) ||
        !vela_catalog_give_levels(catalog, piece_of(catalog, in_hand), detail, in_hand->words))
        return vela_fail_memory(error);
    in_hand->words = (vela_range){0};
    in_hand->phase = OVER;
    return true;
}

static void close_order(vela_catalog *catalog, order *closed)
{
    vela_catalog_retire_words(catalog, closed->words);
    vela_detail_work_free(&closed->work);
    vela_arena_free(&closed->arena);
    vela_free(&catalog->allocator, closed);
}

bool vela_level_orders_update(vela_level_orders *orders, vela_catalog *catalog, vela_jobs *jobs,
                              vela_patience patience, vela_error *error)
{
    working w = {orders, catalog, patience,
                 patience == VELA_WAIT_FOR_ALL ? SIZE_MAX : BYTES_PER_FRAME, UNAIDED_TRIANGLES};
    if (!place_orders(&w))
        return vela_fail_memory(error);
    if (!orders->list.count)
        return true;
    start_making(&w, jobs);
    w.room = patience == VELA_WAIT_FOR_NONE ? BYTES_PER_FRAME : SIZE_MAX;
    bool ok = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < orders->list.count; i++) {
        order *in_hand = orders->list.items[i];
        if (in_hand->phase == SENDING && !in_hand->abandoned)
            ok = ok && send(&w, in_hand, error);
        order_phase phase = in_hand->phase;
        if (phase == MAKING || (!in_hand->abandoned && (phase == COPYING || phase == SENDING))) {
            orders->list.items[kept++] = in_hand;
            continue;
        }
        if (phase != OVER && piece_of(catalog, in_hand)) {
            piece_of(catalog, in_hand)->ordered = false;
            orders->revision = 0;
        }
        ok = ok && (phase != FAILED || vela_fail_memory(error));
        close_order(catalog, in_hand);
    }
    orders->list.count = kept;
    vela_catalog_follow_meshes(catalog);
    return ok;
}

void vela_level_orders_free(vela_level_orders *orders, vela_catalog *catalog)
{
    for (uint32_t i = 0; i < orders->list.count; i++)
        orders->list.items[i]->abandoned = true;
    vela_scope_close(orders->scope, NULL);
    for (uint32_t i = 0; i < orders->list.count; i++)
        close_order(catalog, orders->list.items[i]);
    vela_array_free(&catalog->allocator, &orders->list);
}
