/* Bones as joints, and their weights by vertex. */
#include "assets/import/converter/converter.h"

#include <stdlib.h>

typedef struct pull {
    uint32_t vertex, joint;
    float weight;
} pull;

/* By vertex, and then the strongest first. */
static int compare_pulls(const void *left, const void *right)
{
    const pull *a = left, *b = right;
    if (a->vertex != b->vertex)
        return a->vertex < b->vertex ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (int)a->joint - (int)b->joint;
}

/* `offset` leads from the space of the mesh's node to that of the bone, as the file has them. */
static uint32_t add_joint(const converter *model, const node *item, const node *bone,
                          vela_affine offset, skin *bones)
{
    vela_affine before = inverse_of(space_matrix(model, &item->space));
    vela_affine after = space_matrix(model, &bone->space);
    offset = vela_affine_multiply(&offset, &before);
    offset = vela_affine_multiply(&after, &offset);
    vela_mat4 bind = vela_mat4_from_affine(&offset);
    uint32_t index = (uint32_t)(bone - model->nodes.items);
    for (uint32_t i = 0; i < bones->joints.count; i++)
        if (bones->joints.items[i] == index)
            return i;
    if (bones->joints.count > UINT16_MAX)
        fail("%s: the limit is %d joints for a mesh", node_name(item), UINT16_MAX + 1);
    push(&bones->joints, index);
    push(&bones->inverse_binds, bind);
    return bones->joints.count - 1;
}

static void set_influence(influences *out, uint32_t vertex_count, uint32_t rank, pull value)
{
    uint32_t set = rank / 4;
    if (set == out->set_count) {
        out->joints[set] = allocate(vertex_count, 4 * sizeof(uint16_t));
        out->weights[set] = allocate(vertex_count, 4 * sizeof(float));
        out->set_count++;
    }
    out->joints[set][4 * (size_t)value.vertex + rank % 4] = (uint16_t)value.joint;
    out->weights[set][4 * (size_t)value.vertex + rank % 4] = value.weight;
}

influences read_influences(const converter *model, const node *item, const struct aiMesh *mesh,
                           skin *bones)
{
    VELA_ARRAY(pull) pulls = {0};
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int index = find_node(model, bone->mName.data, strlen(bone->mName.data));
        if (index < 0)
            fail("the bone \"%s\" is not in the scene", bone->mName.data);
        uint32_t joint = add_joint(model, item, &model->nodes.items[index],
                                   affine_of(&bone->mOffsetMatrix), bones);
        for (unsigned k = 0; k < bone->mNumWeights; k++)
            if (bone->mWeights[k].mWeight > 0)
                push(&pulls, (pull){bone->mWeights[k].mVertexId, joint, bone->mWeights[k].mWeight});
    }
    if (pulls.count)
        qsort(pulls.items, pulls.count, sizeof(pull), compare_pulls);

    influences out = {0};
    for (uint32_t vertex = 0, first = 0, end = 0; vertex < mesh->mNumVertices; vertex++) {
        for (first = end; end < pulls.count && pulls.items[end].vertex == vertex;)
            end++;
        uint32_t count = VELA_MIN(end - first, 4 * VELA_COUNT_OF(out.joints));
        float total = 0;
        for (uint32_t i = 0; i < count; i++)
            total += pulls.items[first + i].weight;
        for (uint32_t i = 0; i < count; i++) {
            pulls.items[first + i].weight /= total;
            set_influence(&out, mesh->mNumVertices, i, pulls.items[first + i]);
        }
        if (!count) /* A vertex that no bone moves stays with the mesh's own node. */
            set_influence(
                &out, mesh->mNumVertices, 0,
                (pull){vertex, add_joint(model, item, item, vela_affine_identity(), bones), 1});
    }
    free(pulls.items);
    return out;
}
