/* A model names files as they lay on the artist's machine. */
#include "assets/import/converter/converter.h"

const char *file_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

typedef struct search {
    vela_message_kind request;
    const char *found;
    blob reply; /* That to the first try, until one succeeds. */
} search;

static void try_path(search *state, const char *folder, const char *path)
{
    if (state->found)
        return;
    blob reply;
    char *whole = formatted("%s%s", folder, path);
    if (ask(state->request, whole, &reply))
        state->found = whole;
    if (state->found || !state->reply.bytes)
        state->reply = reply;
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

const char *find_file(const converter *model, vela_message_kind request, const char *reference,
                      blob *reply)
{
    search state = {request};
    for (uint32_t i = 0; i < model->folders.count && !is_absolute(reference); i++)
        try_path(&state, model->folders.items[i], reference);
    try_path(&state, "", reference);
    for (const char *rest = reference; (rest = strpbrk(rest, "/\\")) && *++rest;)
        if (!is_absolute(rest))
            try_path(&state, "", rest);
    const char *usual[] = {formatted("%s.fbm/", model->stem), "textures/", "../textures/"};
    for (size_t i = 0; i < VELA_COUNT_OF(usual); i++)
        try_path(&state, usual[i], file_name(reference));
    *reply = state.reply;
    return state.found;
}
