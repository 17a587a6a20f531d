#include "render/signature/signature.h"

#include "base/containers/bitset.h"

#include <vela/graphviz.h>
#include <vela/path.h>

/* The numbers that each rate gives out, by kind. The first block and the first buffer of a rate
 * that has values are kept for those. */
static const struct {
    uint8_t first, count;
} ranges[VELA_RATE_COUNT][VELA_UNIFORM_VALUE] = {
    [VELA_RATE_FRAME] = {{0, 16}, {0, 0}, {2, 6}, {2, 4}},
    [VELA_RATE_PASS] = {{16, 16}, {0, 8}, {8, 8}, {6, 10}},
    [VELA_RATE_MATERIAL] = {{VELA_FIRST_MATERIAL_TEXTURE, VELA_MATERIAL_TEXTURES}},
    [VELA_RATE_INSTANCE] = {[VELA_UNIFORM_STORAGE] = {24, 8}},
};

void vela_block_vacate(const vela_allocator *allocator, vela_block *block)
{
    vela_array_free(allocator, &block->entries);
    vela_array_free(allocator, &block->bytes);
    vela_array_free(allocator, &block->unsent);
    *block = (vela_block){VELA_RATE_COUNT};
}

void vela_entry_vacate(vela_block_entry *entry)
{
    entry->uniform.name[0] = 0;
    entry->source = (vela_vertex){0};
}

static vela_vertex find_or_add(vela_signature *signature, vela_vertex parent, const char *name,
                               vela_component kind, uint32_t block, vela_error *error)
{
    vela_vertex found = vela_vertex_find_child(signature->graph, parent, name, strlen(name));
    vela_vertex_desc desc = {name, parent, .kind = kind, .value = &block};
    return found.id ? found : vela_vertex_add(signature->graph, &desc, error);
}

static bool add_block(vela_signature *signature, vela_rate rate, vela_vertex parent,
                      const char *name, vela_error *error)
{
    if (!vela_array_reserve(&signature->allocator, &signature->blocks, signature->blocks.count + 1))
        return vela_fail_memory(error);
    vela_block block = {rate, .binding = rate == VELA_RATE_PASS};
    block.vertex = find_or_add(signature, parent, name, signature->rate_kinds[rate],
                               signature->blocks.count, error);
    if (block.vertex.id)
        signature->blocks.items[signature->blocks.count++] = block;
    return block.vertex.id;
}

bool vela_signature_start(vela_signature *signature, vela_allocator allocator, vela_error *error)
{
    *signature = (vela_signature){allocator};
    vela_graph_desc desc = {VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .allocator = allocator};
    if (!(signature->graph = vela_graph_create(&desc, error)))
        return false;
    for (vela_rate rate = 0; rate < VELA_RATE_COUNT; rate++) {
        vela_component_desc kind = {vela_rate_name(rate), sizeof(uint32_t), VELA_STORAGE_KIND};
        if (!(signature->rate_kinds[rate] = vela_component_register(signature->graph, &kind, error))
                 .id)
            return false;
    }
    vela_component_desc program = {"program", 0, VELA_STORAGE_KIND};
    return (signature->program_kind = vela_component_register(signature->graph, &program, error))
               .id &&
           add_block(signature, VELA_RATE_FRAME, (vela_vertex){0}, "frame", error) &&
           (vela_array_push(&allocator, &signature->blocks, (vela_block){VELA_RATE_INSTANCE}) ||
            vela_fail_memory(error));
}

void vela_signature_free(vela_signature *signature)
{
    for (uint32_t i = 0; i < signature->blocks.count; i++)
        vela_block_vacate(&signature->allocator, &signature->blocks.items[i]);
    vela_array_free(&signature->allocator, &signature->blocks);
    vela_graph_destroy(signature->graph);
}

uint32_t vela_signature_pass(vela_signature *signature, const char *name, vela_error *error)
{
    vela_vertex frame = vela_signature_block(signature, VELA_FRAME_BLOCK)->vertex;
    vela_vertex found = vela_vertex_find_child(signature->graph, frame, name, strlen(name));
    const uint32_t *number =
        vela_component_get(signature->graph, found, signature->rate_kinds[VELA_RATE_PASS]);
    if (number)
        return *number;
    return add_block(signature, VELA_RATE_PASS, frame, name, error) ? signature->blocks.count - 1
                                                                    : 0;
}

bool vela_uniforms_match(const vela_uniform *a, const vela_uniform *b)
{
    if (a->kind == VELA_UNIFORM_VALUE)
        return !memcmp((const char *)a, (const char *)b, sizeof *a);
    return a->kind == b->kind && !strcmp(a->name, b->name);
}

const vela_block_entry *vela_block_find(const vela_block *block, const vela_uniform *uniform)
{
    for (uint32_t i = 0; i < block->entries.count; i++)
        if (vela_uniforms_match(&block->entries.items[i].uniform, uniform))
            return &block->entries.items[i];
    return NULL;
}

static bool place_value(const vela_block *block, vela_block_entry *entry, vela_error *error)
{
    vela_packing packing = block->rate == VELA_RATE_MATERIAL ? VELA_STD430 : VELA_STD140;
    entry->placement = vela_uniform_place(&entry->uniform, packing, block->size);
    return entry->placement.offset + entry->placement.size <= VELA_LARGEST_BLOCK ||
           vela_fail(error, VELA_ERROR_LIMIT, "with '%s', the values of a %s pass %d bytes",
                     entry->uniform.name, vela_rate_name(block->rate), VELA_LARGEST_BLOCK);
}

static bool number_binding(const vela_block *block, vela_block_entry *entry, vela_error *error)
{
    vela_uniform_kind kind = entry->uniform.kind;
    uint32_t taken = 0, most = ranges[block->rate][kind].count;
    /* NOLINTBEGIN(clang-analyzer-core.NullDereference): it takes a found entry to be NULL. */
    for (uint32_t i = 0; i < block->entries.count; i++)
        taken += block->entries.items[i].uniform.kind == kind;
    /* NOLINTEND(clang-analyzer-core.NullDereference) */
    entry->binding = ranges[block->rate][kind].first + taken;
    return taken < most ||
           vela_fail(error, VELA_ERROR_LIMIT, "'%s' is one too many: a %s may have %u %ss",
                     entry->uniform.name, vela_rate_name(block->rate), most,
                     vela_uniform_kind_name(kind));
}

static bool take_vacant_entry(vela_block *block, const vela_uniform *value)
{
    for (uint32_t i = 0; i < block->entries.count; i++) {
        vela_uniform *held = &block->entries.items[i].uniform;
        if (!held->name[0] && held->items == value->items && !strcmp(held->type, value->type)) {
            *held = *value;
            block->resolved = block->filled = 0;
            return true;
        }
    }
    return false;
}

static bool add_entry(const vela_allocator *allocator, vela_block *block,
                      const vela_uniform *uniform, vela_error *error)
{
    vela_block_entry entry = {*uniform};
    bool value = uniform->kind == VELA_UNIFORM_VALUE;
    if (vela_block_find(block, uniform) || (value && take_vacant_entry(block, uniform)))
        return true;
    if (!(value ? place_value : number_binding)(block, &entry, error))
        return false;
    if (!vela_array_push(allocator, &block->entries, entry))
        return vela_fail_memory(error);
    if (value) {
        block->size = entry.placement.offset + entry.placement.size;
        block->resolved = block->filled = 0;
    }
    return true;
}

bool vela_signature_bind(vela_signature *signature, uint32_t block, vela_uniform_kind kind,
                         const char *name, uint32_t *binding, vela_error *error)
{
    vela_block *into = vela_signature_block(signature, block);
    vela_uniform uniform = {.kind = kind, .rate = into->rate};
    snprintf(uniform.name, sizeof uniform.name, "%s", name);
    if (!add_entry(&signature->allocator, into, &uniform, error))
        return false;
    *binding = vela_block_find(into, &uniform)->binding;
    return true;
}

static bool declare(const vela_allocator *allocator, vela_block *block,
                    const vela_declaration *declaration, vela_error *error)
{
    return add_entry(allocator, block, &declaration->uniform, error) ||
           vela_error_prefix(error, "%s:%u", declaration->at.file->shown, declaration->at.line);
}

static bool lay_out_materials(const vela_allocator *allocator, vela_block *block,
                              const vela_program *program, vela_error *error)
{
    for (vela_rate rate = VELA_RATE_MATERIAL; rate <= VELA_RATE_INSTANCE; rate++) {
        for (uint32_t i = 0; i < program->declarations.count; i++) {
            const vela_declaration *at = &program->declarations.items[i];
            if (at->uniform.rate == rate &&
                (rate == VELA_RATE_MATERIAL || at->uniform.kind == VELA_UNIFORM_VALUE) &&
                !declare(allocator, block, at, error))
                return false;
        }
    }
    uint32_t alignment = 1;
    for (uint32_t i = 0; i < block->entries.count; i++)
        alignment = VELA_MAX(alignment, block->entries.items[i].placement.alignment);
    block->size = (block->size + alignment - 1) / alignment * alignment;
    return true;
}

static bool same_layout(const vela_block *a, const vela_block *b)
{
    bool same = a->rate == b->rate && a->entries.count == b->entries.count;
    for (uint32_t i = 0; same && i < a->entries.count; i++)
        same = vela_uniforms_match(&a->entries.items[i].uniform, &b->entries.items[i].uniform);
    return same;
}

/* Gives the number of blocks if there is none like it. */
static uint32_t find_layout(const vela_signature *signature, const vela_block *block)
{
    uint32_t number = 0;
    while (number < signature->blocks.count &&
           !same_layout(block, vela_signature_block(signature, number)))
        number++;
    return number;
}

uint32_t vela_signature_materials(vela_signature *signature, const vela_program *program,
                                  vela_error *error)
{
    vela_block block = {VELA_RATE_MATERIAL};
    uint32_t number = 0;
    if (lay_out_materials(&signature->allocator, &block, program, error)) {
        number = find_layout(signature, &block);
        if (number == signature->blocks.count) {
            number = find_layout(signature, &(vela_block){VELA_RATE_COUNT});
            if (number < signature->blocks.count) {
                *vela_signature_block(signature, number) = block;
                return number;
            }
            if (vela_array_push(&signature->allocator, &signature->blocks, block))
                return number;
            number = vela_fail_memory(error);
        }
    }
    vela_block_vacate(&signature->allocator, &block);
    return number;
}

static bool add_declaration(vela_signature *signature, uint32_t pass,
                            const vela_declaration *declaration, vela_error *error)
{
    const vela_uniform *uniform = &declaration->uniform;
    bool value = uniform->kind == VELA_UNIFORM_VALUE;
    if (uniform->rate == VELA_RATE_MATERIAL || (uniform->rate == VELA_RATE_INSTANCE && value))
        return true;
    vela_block *block =
        vela_signature_block(signature, uniform->rate == VELA_RATE_PASS    ? pass
                                        : uniform->rate == VELA_RATE_FRAME ? VELA_FRAME_BLOCK
                                                                           : VELA_INSTANCE_BLOCK);
    if (value || uniform->rate == VELA_RATE_PASS)
        return declare(&signature->allocator, block, declaration, error);
    return vela_block_find(block, uniform) ||
           vela_fail_at(
               declaration->at, error, "no %s has a %s '%s': take it from the pass or the material",
               vela_rate_name(uniform->rate), vela_uniform_kind_name(uniform->kind), uniform->name);
}

static vela_vertex add_surface_levels(vela_signature *signature, vela_vertex pass,
                                      const vela_program *program, vela_error *error)
{
    uint32_t materials = vela_signature_materials(signature, program, error);
    if (!materials)
        return (vela_vertex){0};
    char name[32];
    snprintf(name, sizeof name, "layout %u", materials);
    vela_vertex layout = find_or_add(signature, pass, name,
                                     signature->rate_kinds[VELA_RATE_MATERIAL], materials, error);
    return layout.id
               ? find_or_add(signature, layout, "instance",
                             signature->rate_kinds[VELA_RATE_INSTANCE], VELA_INSTANCE_BLOCK, error)
               : layout;
}

vela_vertex vela_signature_add_program(vela_signature *signature, uint32_t pass,
                                       const vela_program *program, vela_error *error)
{
    for (uint32_t i = 0; i < program->declarations.count; i++)
        if (!add_declaration(signature, pass, &program->declarations.items[i], error))
            return (vela_vertex){0};
    vela_vertex parent = vela_signature_block(signature, pass)->vertex;
    if (program->kind == VELA_PROGRAM_SURFACE)
        parent = add_surface_levels(signature, parent, program, error);
    return parent.id
               ? find_or_add(signature, parent, program->name, signature->program_kind, 0, error)
               : parent;
}

const vela_block *vela_signature_block_above(const vela_signature *signature, vela_vertex program,
                                             vela_rate rate)
{
    for (vela_vertex at = program; at.id; at = vela_vertex_parent(signature->graph, at)) {
        const uint32_t *number =
            vela_component_get(signature->graph, at, signature->rate_kinds[rate]);
        if (number)
            return vela_signature_block(signature, *number);
    }
    return NULL;
}

uint8_t *vela_block_edit(const vela_allocator *allocator, vela_block *block, size_t first,
                         size_t size)
{
    size_t end = first + size, old_end = block->bytes.count;
    size_t words = vela_bits_words(end / VELA_BLOCK_PIECE + 1);
    if (!vela_array_reserve(allocator, &block->bytes, VELA_MAX(end, 1)) ||
        !vela_array_reserve(allocator, &block->unsent, words))
        return NULL;
    while (block->unsent.count < words)
        block->unsent.items[block->unsent.count++] = 0;
    for (size_t piece = first / VELA_BLOCK_PIECE; piece * VELA_BLOCK_PIECE < end; piece++)
        vela_bits_set(block->unsent.items, (uint32_t)piece);
    if (end > old_end) {
        memset(block->bytes.items + old_end, 0, end - old_end);
        block->bytes.count = (uint32_t)end;
    }
    return block->bytes.items + first;
}

static size_t describe_entries(const vela_block *block, vela_rate rate, char *text, size_t size)
{
    size_t length = 0;
    for (uint32_t i = 0; i < block->entries.count && length < size; i++) {
        const vela_block_entry *entry = &block->entries.items[i];
        const vela_uniform *uniform = &entry->uniform;
        if (uniform->rate != rate || !uniform->name[0])
            continue;
        if (uniform->kind == VELA_UNIFORM_VALUE)
            length += (size_t)snprintf(text + length, size - length, "+%u %s %s\n",
                                       entry->placement.offset, uniform->type, uniform->name);
        else
            length += (size_t)snprintf(text + length, size - length, "%s %u: %s\n",
                                       vela_uniform_kind_name(uniform->kind), entry->binding,
                                       uniform->name);
    }
    return VELA_MIN(length, size - 1);
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_signature *signature = user;
    size_t length = 0;
    for (vela_rate rate = 0; rate < VELA_RATE_COUNT; rate++) {
        if (!vela_component_get(signature->graph, vertex, signature->rate_kinds[rate]))
            continue;
        length =
            describe_entries(vela_signature_block_above(signature, vertex, rate), rate, text, size);
        if (rate == VELA_RATE_INSTANCE)
            length +=
                describe_entries(vela_signature_block_above(signature, vertex, VELA_RATE_MATERIAL),
                                 rate, text + length, size - length);
    }
    text[length ? length - 1 : 0] = 0;
}

bool vela_signature_show(const vela_signature *signature, vela_graph_viewer viewer,
                         vela_error *error)
{
    vela_graph_legend legend = {"root-signature", describe, (void *)signature};
    return vela_graph_show(signature->graph, &legend, viewer, error);
}
