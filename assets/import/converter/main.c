#include "assets/import/converter/converter.h"
#include "assets/import/signature.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* Assimp sees these two files in memory, and no others. */
typedef struct given_files {
    const char *name;
    blob model, library;
} given_files;

typedef struct open_file {
    struct aiFile file;
    blob data;
    size_t at;
} open_file;

static size_t read_file(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file *open = (open_file *)file;
    count = size ? VELA_MIN(count, (open->data.size - open->at) / size) : 0;
    memcpy(out, open->data.bytes + open->at, count * size);
    open->at += count * size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t measure(struct aiFile *file)
{
    return ((open_file *)file)->data.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    offset += origin == aiOrigin_CUR ? tell(file) : origin == aiOrigin_END ? measure(file) : 0;
    if (offset > measure(file))
        return aiReturn_FAILURE;
    ((open_file *)file)->at = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_given(struct aiFileIO *system, const char *name, const char *mode)
{
    (void)mode;
    const given_files *given = (given_files *)system->UserData;
    blob data = strcmp(name, given->name) == 0   ? given->model
                : strcmp(name, OBJ_LIBRARY) == 0 ? given->library
                                                 : (blob){0};
    if (!data.bytes)
        return NULL;
    open_file *open = allocate(1, sizeof *open);
    *open = (open_file){
        {.ReadProc = read_file, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek}, data};
    return &open->file;
}

static void close_given(struct aiFileIO *system, struct aiFile *file)
{
    (void)system;
    free(file);
}

/* Assimp's own steps for welding and for collapsing pivots lose weights and keys, so are not used.
 */
static const struct aiScene *import_scene(const converter *model, given_files *given)
{
    struct aiFileIO system = {open_given, close_given, (char *)given};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, 0);
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 60);
    unsigned steps = aiProcess_Triangulate | (model->smooth ? aiProcess_GenSmoothNormals : 0);
    const struct aiScene *scene =
        aiImportFileExWithProperties(given->name, steps, &system, settings);
    if (!scene || !scene->mRootNode)
        fail("Assimp cannot read it: %s", aiGetErrorString());
    return scene;
}

static bool is_from_blender(const struct aiMetadata *facts)
{
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (facts->mValues[i].mType == AI_AISTRING &&
            strstr(((const struct aiString *)facts->mValues[i].mData)->data, "Blender"))
            return true;
    return false;
}

int main(int count, char **arguments)
{
    if (count != 5 || strtol(arguments[1], NULL, 10) != VELA_CONVERTER_VERSION) {
        fputs("vela-convert is run only by Vela's importers, of its own version\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    const char *name = file_name(arguments[4]), *extension = strrchr(name, '.');
    extension = extension ? extension : "";
    converter model = {.stem = formatted("%.*s", (int)(strlen(name) - strlen(extension)), name),
                       .obj = strcasecmp(extension, ".obj") == 0};
    given_files given = {model.obj ? "model.obj" : "model.fbx"};
    ask(VELA_MESSAGE_MODEL, "", &given.model);
    if (model.obj)
        given.model = tidy_obj(&model, given.model, &given.library);
    else if (vela_starts_with(given.model.bytes, given.model.size, "\xef\xbb\xbf"))
        memset(given.model.bytes, ' ', 3);

    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}); /* Nothing can be opened from here on. */
    model.scene = import_scene(&model, &given);
    model.from_blender |= is_from_blender(model.scene->mMetaData);
    model.mesh_uses = allocate(model.scene->mNumMeshes, sizeof *model.mesh_uses);
    model.materials = allocate(model.scene->mNumMaterials, sizeof *model.materials);
    read_world(&model, arguments[2], arguments[3]);
    read_nodes(&model);
    write_nodes(&model);
    write_clips(&model);
    glb_send(&model.out);
}
