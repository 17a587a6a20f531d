/* An export is the functions of the nodes, which are the same but for their spelling in both
 * languages, within a frame that is each language's own. */
#ifndef VELA_TRIGGER_EXPORT_EXPORT_H
#define VELA_TRIGGER_EXPORT_EXPORT_H

#include "trigger/export/language.h"

/* A member of the state. */
typedef struct vela_export_field {
    const char *name;
    vela_trigger_type type;
    vela_trigger_value initial;
    const char *variable; /* Its own name, if it is one. */
} vela_export_field;

typedef struct vela_export {
    vela_dialect dialect;
    const char *name;
    vela_text prototypes, functions;
    vela_text starts, ticks; /* Calls, for the first frame and for every frame. */
    VELA_ARRAY(vela_export_field) fields;
} vela_export;

void vela_export_frame_c(vela_export *parts, vela_text *out);
void vela_export_frame_javascript(vela_export *parts, vela_text *out);

#endif
