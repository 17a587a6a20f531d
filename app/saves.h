/* Where an app keeps the player's files. */
#ifndef VELA_APP_SAVES_H
#define VELA_APP_SAVES_H

#include <vela/app.h>

#include "assets/identity/path.h"
#include "base/containers/array.h"

typedef struct vela_saves {
    vela_allocator allocator;
    vela_path folder;         /* Empty if there is nowhere. */
    bool is_temporary;        /* Then `folder` is a pattern until it is made. */
    bool is_made;             /* The temporary one. */
    VELA_ARRAY(char *) paths; /* That have been handed out. */
    const void *bytes;        /* That were read last. */
} vela_saves;

/* Touches no disk. `saves` starts zeroed. */
bool vela_saves_open(vela_saves *saves, const vela_app_desc *desc, vela_error *error);
void vela_saves_close(vela_saves *saves);

/* A place in one of the user's folders, by the XDG base directory specification: under what the
 * variable names, or else under `usual` in the home. Empty if the user has neither. */
vela_path vela_user_path(const char *variable, const char *usual, const char *name);

#endif
