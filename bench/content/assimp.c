/* Assimp with no post-processing, which is its fastest import. */
#include "bench/content/content.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdlib.h>

typedef struct state {
    const char *path;
    const struct aiScene *scene;
} state;

static void *create(const void *path)
{
    state *peer = bench_allocate(1, sizeof *peer);
    peer->path = path;
    return peer;
}

static void release(void *user)
{
    state *peer = user;
    aiReleaseImport(peer->scene);
    peer->scene = NULL;
}

static void run(void *user)
{
    state *peer = user;
    peer->scene = aiImportFile(peer->path, 0);
}

static double weigh_node(const struct aiScene *scene, const struct aiNode *node)
{
    const struct aiMatrix4x4 *matrix = &node->mTransformation;
    double sum = content_weigh(matrix->a4, matrix->b4, matrix->c4);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        for (unsigned corner = 0; corner < mesh->mNumFaces * 3; corner++) {
            struct aiVector3D at = mesh->mVertices[mesh->mFaces[corner / 3].mIndices[corner % 3]];
            sum += content_weigh(at.x, at.y, at.z);
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        sum += weigh_node(scene, node->mChildren[i]);
    return sum;
}

static double checksum(void *user)
{
    const state *peer = user;
    return peer->scene ? weigh_node(peer->scene, peer->scene->mRootNode) : 0;
}

static void destroy(void *user)
{
    release(user);
    free(user);
}

const bench_contender content_assimp = {"assimp", create, release, run, checksum, destroy};
