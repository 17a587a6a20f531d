/* The parts of an imported layer. Saves link to them by name, so a name may depend on nothing but
 * the prim that it is for, and equal content is shared through twins (docs/prefabs.md). */
#include "assets/usd/schema/read/reader.h"

#include "base/containers/hash.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LONGEST_PIECE = 200 /* Of a name: the place, or all the marks. A link must fit in a path. */
};

static const char *shortened(vela_usd_reader *reader, const char *lead, const char *text)
{
    char digits[17];
    size_t length = strlen(text);
    if (length <= LONGEST_PIECE)
        return text;
    snprintf(digits, sizeof digits, "%016" PRIx64, vela_hash_bytes(text, length));
    return vela_usd_join(reader, lead, "~", digits);
}

static void add_mark(vela_usd_reader *reader, const char *mark)
{
    vela_usd_origin *origin = reader->origin;
    if (vela_has_marks(origin->marks, mark, strlen(mark)))
        return;
    origin->marks =
        shortened(reader, VELA_PART_MARK, vela_usd_join(reader, origin->marks, mark, ""));
}

void vela_usd_inherit_marks(vela_usd_reader *reader, const char *marks)
{
    if (marks && *marks && reader->origin->definition.layer)
        add_mark(reader, marks);
}

static const char *stage_path(vela_usd_reader *reader, vela_prim prim)
{
    size_t size = vela_prim_path(reader->stage, prim, NULL, 0) + 1;
    char *path = vela_usd_scratch(reader, size, 1);
    if (path)
        vela_prim_path(reader->stage, prim, path, size);
    return path ? path : "/";
}

/* The path of a prim's spec, without the variants that it lies in. Those become marks, which say
 * whose set it is unless that is a top prim's. */
static const char *take_path(vela_usd_reader *reader, vela_opinion said)
{
    size_t size = vela_usd_spec_path(said.layer, said.spec, NULL, 0) + 1;
    char *path = vela_usd_scratch(reader, size, 1), *to = path;
    if (!path)
        return "/";
    vela_usd_spec_path(said.layer, said.spec, path, size);
    for (char *from = path, *end; *from; from++) {
        if (*from != '{' || !(end = strchr(from, '}'))) {
            *to++ = *from;
            continue;
        }
        *end = 0;
        *to = 0;
        const char *owner = strchr(path + 1, '/') ? vela_usd_join(reader, path + 1, ".", "") : "";
        add_mark(reader, vela_usd_join(reader, VELA_PART_MARK, owner, from + 1));
        from = end;
        if (end[1] && end[1] != '{')
            *to++ = '/';
    }
    *to = 0;
    return path;
}

/* "prefabs/tree.usda/Tree/Trunk". Outside the asset folder, it starts at the root layer's. */
static const char *place_of(vela_usd_reader *reader, const vela_usd_layer *layer, const char *path)
{
    vela_usd_memory memory = {{(uintptr_t)layer, UINT64_MAX}};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    if (known)
        return vela_usd_join(reader, known->name, path, "");
    const char *root = reader->import->path, *file = vela_stage_layer_path(reader->stage, layer);
    size_t folder = (size_t)(strrchr(root, '/') - root);
    if (vela_path_root_length(root) && strncmp(file, root, folder + 1) == 0)
        file += folder;
    file += *file == '/';
    char *label = vela_usd_keep(reader, file, strlen(file) + 1, 1);
    if (!label)
        return "";
    for (char *mark = label; (mark = strstr(mark, VELA_PART_MARK));)
        *mark = '!';
    memory.name = label;
    vela_usd_remember(reader, &reader->seen, memory);
    return vela_usd_join(reader, label, path, "");
}

void vela_usd_origin_begin(vela_usd_reader *reader, vela_usd_origin *origin, vela_prim prim)
{
    *origin = (vela_usd_origin){reader->origin, prim, .marks = ""};
    reader->origin = origin;
    vela_opinion said;
    for (uint32_t i = 0;
         !reader->assets && (said = vela_prim_opinion(reader->stage, prim, NULL, i)).layer; i++) {
        if (!vela_usd_spec_describe(said.layer, said.spec).type_name[0])
            continue;
        if (said.arc != VELA_ARC_LOCAL) {
            origin->definition = origin->latest = said;
            origin->path = take_path(reader, said);
        }
        return;
    }
}

void vela_usd_origin_end(vela_usd_reader *reader)
{
    reader->origin = reader->origin->outer;
}

/* The length of `path` without `tail`, or SIZE_MAX if it does not end so. */
static size_t length_before(const char *path, const char *tail)
{
    size_t whole = strlen(path), end = strlen(tail);
    return end <= whole && strcmp(path + whole - end, tail) == 0 ? whole - end : SIZE_MAX;
}

/* Whether the spec at `path` in the defining layer came to `prim` along with the definition: the
 * way from one to the other is then the same in that layer as on the stage. */
static bool came_along(vela_usd_reader *reader, vela_prim prim, const char *path)
{
    const vela_usd_origin *origin = reader->origin;
    const char *own = stage_path(reader, origin->prim), *other = stage_path(reader, prim);
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if ((!own[i] || own[i] == '/') && (!other[i] || other[i] == '/'))
            shared = i;
        if (!own[i] || own[i] != other[i])
            break;
    }
    size_t top = length_before(origin->path, own + shared);
    return top != SIZE_MAX && top == length_before(path, other + shared) &&
           strncmp(origin->path, path, top) == 0;
}

static void note(vela_usd_reader *reader, vela_prim prim, vela_opinion said)
{
    vela_usd_origin *origin = reader->origin;
    if (!said.layer || (said.layer == origin->latest.layer && said.spec == origin->latest.spec))
        return;
    origin->latest = said;
    const char *path = take_path(reader, said);
    if (said.layer != origin->definition.layer || !came_along(reader, prim, path))
        add_mark(reader,
                 vela_usd_join(reader, VELA_PART_MARK, place_of(reader, said.layer, path), ""));
}

static vela_opinion owner_of(vela_opinion property)
{
    if (property.layer)
        property.spec = vela_usd_spec_parent(property.layer, property.spec);
    return property;
}

void vela_usd_trace(vela_usd_reader *reader, vela_prim prim, const char *property,
                    vela_opinion source)
{
    if (!reader->origin || !reader->origin->definition.layer)
        return;
    vela_opinion strongest = vela_prim_opinion(reader->stage, prim, property, 0);
    note(reader, prim, property ? owner_of(strongest) : strongest);
    if (source.layer != strongest.layer || source.spec != strongest.spec)
        note(reader, prim, owner_of(source));
}

const char *vela_usd_part_name(vela_usd_reader *reader, const char *mark)
{
    const vela_usd_origin *origin = reader->origin;
    if (reader->assets)
        return "";
    const char *place = origin->definition.layer
                            ? place_of(reader, origin->definition.layer, origin->path)
                            : stage_path(reader, origin->prim) + 1;
    place = shortened(reader, "", place);
    if (mark)
        mark = shortened(reader, VELA_PART_MARK, vela_usd_join(reader, VELA_PART_MARK, mark, ""));
    return mark || *origin->marks ? vela_usd_join(reader, place, origin->marks, mark ? mark : "")
                                  : place;
}

vela_asset vela_usd_original(const vela_usd_reader *reader, vela_asset asset)
{
    return reader->assets ? asset : vela_import_original(reader->import, asset);
}

static const vela_mesh *mesh_of(const vela_usd_reader *reader, vela_asset part)
{
    const vela_import_item *item = &reader->import->items.items[part.id - 1];
    return item->type == VELA_ASSET_MESH ? item->content : NULL;
}

static vela_uuid key_of(const vela_usd_reader *reader, const char *name, vela_asset part,
                        const vela_asset *materials)
{
    const vela_mesh *mesh = mesh_of(reader, part);
    vela_uuid key =
        vela_usd_key((vela_uuid){1, ~vela_usd_original(reader, part).id}, name, strlen(name));
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++)
        key = vela_usd_key(key, materials ? &materials[i] : &mesh->primitives[i].material,
                           sizeof(vela_asset));
    return key;
}

vela_asset vela_usd_add_part(vela_usd_reader *reader, vela_asset_type type, const char *name,
                             void *content, vela_error *error)
{
    vela_asset part = vela_import_add(reader->import, type, name, content, error);
    if (part.id)
        vela_usd_remember(reader, &reader->made,
                          (vela_usd_memory){key_of(reader, name, part, NULL), .look.asset = part});
    return part;
}

vela_asset vela_usd_share(vela_usd_reader *reader, const char *name, vela_asset equal,
                          const vela_asset *materials)
{
    if (reader->assets || !equal.id || vela_usd_failed(reader))
        return equal;
    vela_usd_memory memory = {key_of(reader, name, equal, materials)};
    const vela_usd_memory *known = vela_usd_recall(&reader->made, memory.key);
    if (known)
        return known->look.asset;
    memory.look.asset =
        vela_import_add_twin(reader->import, name, equal, materials, &reader->failure);
    vela_usd_remember(reader, &reader->made, memory);
    return memory.look.asset;
}

static void add_unmarked_part(vela_usd_reader *reader, const char *marked, vela_asset part)
{
    vela_arena_reset(&reader->scratch);
    size_t length = strcspn(marked, VELA_PART_MARK);
    char *name = vela_usd_scratch(reader, length + 1, 1);
    if (name && !vela_import_has_part(reader->import, memcpy(name, marked, length)))
        vela_import_add_twin(reader->import, strchr(name, '/') + 1, part, NULL, &reader->failure);
}

void vela_usd_add_unmarked_parts(vela_usd_reader *reader)
{
    const vela_import *import = reader->import;
    for (uint32_t wanted = 1, most = 1, count = import->items.count; wanted <= most; wanted++)
        for (uint32_t i = 0; i < count && !vela_usd_failed(reader); i++) {
            const vela_import_item *item = &import->items.items[i];
            uint32_t marks = item->role == VELA_ITEM_PART ? vela_mark_count(item->name) : 0;
            most = VELA_MAX(most, marks);
            if (marks == wanted)
                add_unmarked_part(reader, item->name, (vela_asset){i + 1});
        }
}
