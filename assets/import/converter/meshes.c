/* All of Assimp's meshes on a node become the primitives of one mesh, with equal vertices welded.
 */
#include "assets/import/converter/converter.h"

#include "base/math/srgb.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>

typedef struct attribute {
    const char *name;
    int target; /* The morph target that it belongs to, or -1. */
    glb_component component;
    uint32_t width;
    void *values;
} attribute;

typedef struct vertices {
    const struct aiMesh *mesh;
    uint32_t count;
    vela_affine matrix, normal_matrix;
    bool mirrored;
    int target_count;
    VELA_ARRAY(attribute) attributes;
} vertices;

static void *add_floats(vertices *all, const char *name, int target, uint32_t width)
{
    void *values = allocate(all->count, width * sizeof(float));
    push(&all->attributes, (attribute){name, target, GLB_FLOAT, width, values});
    return values;
}

/* The transpose of the inverse, but for its scale. */
static vela_affine normal_matrix_of(const vela_affine *matrix)
{
    vela_affine inverse = inverse_of(*matrix);
    vela_vec3 x = vela_affine_column(&inverse, 0), y = vela_affine_column(&inverse, 1),
              z = vela_affine_column(&inverse, 2);
    return affine_from_rows(x, y, z);
}

static vela_vec3 normal_of(const vertices *all, struct aiVector3D normal)
{
    vela_vec3 turned = vela_affine_direction(&all->normal_matrix, vec3_of(normal));
    return vela_vec3_length(turned) > 0 ? vela_vec3_normalize(turned) : (vela_vec3){0};
}

/* Some faces of a mesh may come without normals, and get flat ones. */
static vela_vec3 *read_normals(vertices *all, const vela_vec3 *positions)
{
    const struct aiMesh *mesh = all->mesh;
    vela_vec3 *normals = add_floats(all, "NORMAL", -1, 3);
    for (uint32_t i = 0; i < all->count; i++)
        normals[i] = normal_of(all, mesh->mNormals[i]);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *at = mesh->mFaces[i].mIndices;
        for (int corner = 0; corner < 3 && mesh->mFaces[i].mNumIndices == 3; corner++) {
            if (vela_vec3_dot(normals[at[corner]], normals[at[corner]]) > 0)
                continue;
            vela_vec3 flat =
                vela_vec3_cross(vela_vec3_subtract(positions[at[1]], positions[at[0]]),
                                vela_vec3_subtract(positions[at[2]], positions[at[0]]));
            normals[at[corner]] =
                vela_vec3_normalize(vela_vec3_scale(flat, all->mirrored ? -1 : 1));
        }
    }
    return normals;
}

static void read_tangents(vertices *all, const vela_vec3 *normals)
{
    const struct aiMesh *mesh = all->mesh;
    for (uint32_t i = 0; i < all->count; i++)
        if (!(vela_vec3_length(vec3_of(mesh->mTangents[i])) > 0))
            return;
    vela_vec4 *tangents = add_floats(all, "TANGENT", -1, 4);
    for (uint32_t i = 0; i < all->count; i++) {
        vela_vec3 along =
            vela_vec3_normalize(vela_affine_direction(&all->matrix, vec3_of(mesh->mTangents[i])));
        vela_vec3 across = vela_affine_direction(&all->matrix, vec3_of(mesh->mBitangents[i]));
        float side = vela_vec3_dot(vela_vec3_cross(normals[i], along), across) < 0 ? -1 : 1;
        tangents[i] = (vela_vec4){along.x, along.y, along.z, side};
    }
}

/* They are sRGB, and some OBJ files count them up to 255. */
static void read_colors(vertices *all)
{
    const struct aiColor4D *in = all->mesh->mColors[0];
    float scale = 1;
    for (uint32_t i = 0; i < all->count; i++)
        if (fmaxf(in[i].r, fmaxf(in[i].g, in[i].b)) >= 2)
            scale = 1 / 255.0f;
    vela_vec4 *colors = add_floats(all, "COLOR_0", -1, 4);
    for (uint32_t i = 0; i < all->count; i++)
        colors[i] =
            (vela_vec4){vela_srgb_decode(in[i].r * scale), vela_srgb_decode(in[i].g * scale),
                        vela_srgb_decode(in[i].b * scale), in[i].a};
}

/* The shapes of a blend channel share its name. The last is the full one, and the rest lead up to
 * it. */
static bool is_full_shape(const struct aiMesh *mesh, unsigned i)
{
    return i + 1 == mesh->mNumAnimMeshes ||
           strcmp(mesh->mAnimMeshes[i]->mName.data, mesh->mAnimMeshes[i + 1]->mName.data) != 0;
}

uint32_t morph_target_count(const converter *model, const node *item)
{
    uint32_t count = 0;
    if (item->source->mNumMeshes) {
        const struct aiMesh *mesh = model->scene->mMeshes[item->source->mMeshes[0]];
        for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
            count += is_full_shape(mesh, i);
    }
    return count;
}

static void read_target(vertices *all, const struct aiAnimMesh *shape)
{
    const struct aiMesh *mesh = all->mesh;
    vela_vec3 *moves = add_floats(all, "POSITION", all->target_count, 3);
    vela_vec3 *turns = shape->mNormals ? add_floats(all, "NORMAL", all->target_count, 3) : NULL;
    for (uint32_t i = 0; i < all->count; i++) {
        moves[i] =
            vela_affine_direction(&all->matrix, vela_vec3_subtract(vec3_of(shape->mVertices[i]),
                                                                   vec3_of(mesh->mVertices[i])));
        if (turns)
            turns[i] = vela_vec3_subtract(normal_of(all, shape->mNormals[i]),
                                          normal_of(all, mesh->mNormals[i]));
    }
    all->target_count++;
}

static vertices read_vertices(const struct aiMesh *mesh, vela_affine matrix)
{
    vertices all = {mesh, mesh->mNumVertices, matrix, normal_matrix_of(&matrix),
                    vela_affine_determinant(&matrix) < 0};
    vela_vec3 *positions = add_floats(&all, "POSITION", -1, 3);
    for (uint32_t i = 0; i < all.count; i++)
        positions[i] = vela_affine_point(&matrix, vec3_of(mesh->mVertices[i]));
    const vela_vec3 *normals = mesh->mNormals ? read_normals(&all, positions) : NULL;
    if (normals && mesh->mTangents && mesh->mBitangents)
        read_tangents(&all, normals);
    for (int set = 0; set < VELA_UV_SETS && mesh->mTextureCoords[set]; set++) {
        vela_vec2 *uvs = add_floats(&all, formatted("TEXCOORD_%d", set), -1, 2);
        for (uint32_t i = 0; i < all.count; i++) /* Both formats count v up the image. */
            uvs[i] =
                (vela_vec2){mesh->mTextureCoords[set][i].x, 1 - mesh->mTextureCoords[set][i].y};
    }
    if (mesh->mColors[0])
        read_colors(&all);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        if (is_full_shape(mesh, i))
            read_target(&all, mesh->mAnimMeshes[i]);
    return all;
}

static void add_influences(vertices *all, influences sets)
{
    for (uint32_t set = 0; set < sets.set_count; set++) {
        push(&all->attributes,
             (attribute){formatted("JOINTS_%u", set), -1, GLB_UINT16, 4, sets.joints[set]});
        push(&all->attributes,
             (attribute){formatted("WEIGHTS_%u", set), -1, GLB_FLOAT, 4, sets.weights[set]});
    }
}

static size_t size_of(const attribute *item)
{
    return item->width * (item->component == GLB_UINT16 ? sizeof(uint16_t) : sizeof(float));
}

/* meshoptimizer compares at most 16 streams at once, so each round splits the classes that
 * the rounds before have found. Returns how many vertices are left. */
static size_t weld(const vertices *all, const vela_indices *indices, uint32_t *remap)
{
    enum {
        MOST_STREAMS = 16
    };
    uint32_t *classes = allocate(all->count, sizeof *classes);
    size_t count = 0;
    for (uint32_t next = 0; next < all->attributes.count;) {
        struct meshopt_Stream streams[MOST_STREAMS] = {{classes, sizeof *classes, sizeof *classes}};
        size_t used = 1;
        for (; used < MOST_STREAMS && next < all->attributes.count; used++, next++) {
            const attribute *item = &all->attributes.items[next];
            streams[used] = (struct meshopt_Stream){item->values, size_of(item), size_of(item)};
        }
        count = meshopt_generateVertexRemapMulti(remap, indices->items, indices->count, all->count,
                                                 streams, used);
        memcpy(classes, remap, all->count * sizeof *classes);
    }
    free(classes);
    return count;
}

static vela_indices read_indices(const vertices *all, unsigned corners)
{
    const struct aiMesh *mesh = all->mesh;
    vela_indices indices = {0};
    for (uint32_t i = 0; !mesh->mNumFaces && corners == 1 && i < all->count; i++)
        push(&indices, i);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (unsigned k = 0; k < corners && mesh->mFaces[i].mNumIndices == corners; k++)
            push(&indices, mesh->mFaces[i].mIndices[all->mirrored ? corners - 1 - k : k]);
    return indices;
}

static void write_primitive(converter *model, const vertices *all, unsigned corners,
                            json_list *primitives)
{
    vela_indices indices = read_indices(all, corners);
    if (!indices.count)
        return;
    uint32_t *remap = allocate(all->count, sizeof *remap);
    uint32_t index_count = indices.count;
    while (indices.count % 3) /* meshoptimizer wants what looks like whole triangles. */
        push(&indices, indices.items[0]);
    size_t count = weld(all, &indices, remap);
    indices.count = index_count;
    for (uint32_t i = 0; i < indices.count; i++)
        indices.items[i] = remap[indices.items[i]];
    json_list *sets = allocate((size_t)all->target_count + 1, sizeof *sets), targets = {0};
    void *welded = allocate(count, sizeof(vela_vec4));
    for (uint32_t i = 0; i < all->attributes.count; i++) {
        const attribute *item = &all->attributes.items[i];
        meshopt_remapVertexBuffer(welded, item->values, all->count, size_of(item), remap);
        json_add(&sets[item->target + 1], "'%s':%d", item->name,
                 glb_accessor(&model->out, item->component, item->width, welded, count));
    }
    for (int i = 1; i <= all->target_count; i++)
        json_add(&targets, "{%s}", json_items(&sets[i]));
    int accessor = glb_accessor(&model->out, GLB_UINT32, 1, indices.items, indices.count);
    json_add(primitives, "{'mode':%u,'indices':%d,'material':%d,'attributes':{%s},'targets':[%s]}",
             corners == 3 ? 4 : corners - 1, accessor,
             write_material(model, all->mesh->mMaterialIndex), json_items(sets),
             json_items(&targets));
    free(welded);
    free(remap);
    free(sets);
    free(indices.items);
}

static int write_skin(converter *model, const char *name, const skin *bones)
{
    json_list joints = {0};
    for (uint32_t i = 0; i < bones->joints.count; i++)
        json_add(&joints, "%u", bones->joints.items[i]);
    return json_add(&model->out.skins, "{'name':%s,'joints':[%s],'inverseBindMatrices':%d}", name,
                    json_items(&joints),
                    glb_accessor(&model->out, GLB_FLOAT, 16, bones->inverse_binds.items,
                                 bones->inverse_binds.count));
}

/* From the vertices in the file to those in the result. */
static vela_affine mesh_matrix(const converter *model, const node *item)
{
    vela_affine to_result = space_matrix(model, &item->space);
    return vela_affine_multiply(&to_result, &item->geometric);
}

static bool draw_the_same(const converter *model, const node *a, const node *b)
{
    vela_affine first = mesh_matrix(model, a), second = mesh_matrix(model, b);
    for (int i = 0; i < 4; i++)
        if (vela_vec3_length(vela_vec3_subtract(vela_affine_column(&first, i),
                                                vela_affine_column(&second, i))) != 0)
            return false;
    return a->source->mNumMeshes == b->source->mNumMeshes;
}

void write_mesh(converter *model, const node *item, json_list *members)
{
    const struct aiNode *source = item->source;
    mesh_use *use = &model->mesh_uses[source->mMeshes[0]];
    if (use->by && draw_the_same(model, use->by, item)) {
        json_add(members, "'mesh':%d", use->mesh);
        return;
    }
    bool skinned = false;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        skinned |= model->scene->mMeshes[source->mMeshes[i]]->mNumBones > 0;
    json_list primitives = {0};
    skin bones = {0};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = model->scene->mMeshes[source->mMeshes[i]];
        vertices all = read_vertices(mesh, mesh_matrix(model, item));
        if (skinned)
            add_influences(&all, read_influences(model, item, mesh, &bones));
        for (unsigned corners = 3; corners; corners--)
            write_primitive(model, &all, corners, &primitives);
        for (uint32_t k = 0; k < all.attributes.count; k++)
            free(all.attributes.items[k].values);
    }
    const char *name = json_string(node_name(item));
    int mesh = json_add(&model->out.meshes, "{'name':%s,'primitives':[%s]}", name,
                        json_items(&primitives));
    json_add(members, "'mesh':%d", mesh);
    if (skinned)
        json_add(members, "'skin':%d", write_skin(model, name, &bones));
    else if (!use->by)
        *use = (mesh_use){item, mesh};
}
