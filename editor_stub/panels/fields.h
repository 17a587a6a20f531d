/* A widget for each type of field. */
#ifndef VELA_EDITOR_FIELDS_H
#define VELA_EDITOR_FIELDS_H

#include "editor_stub/panel.h"

/* Zero to start with. */
typedef struct vela_field_widgets {
    /* A rotation has many sets of angles: those that were typed stay, while they still mean it. */
    vela_vec3 degrees;
    vela_asset requested; /* A reference for the caller to release, once the value is set. */
} vela_field_widgets;

/* Draws one item, or a whole text, and returns whether it changed it. */
bool vela_field_widget(vela_field_widgets *widgets, vela_workspace *workspace,
                       const vela_field *field, void *item, float width);

#define VELA_WORD_SIZE 64

/* Of a text with spaces between its words. False past the last. */
bool vela_word_at(const char *words, uint32_t position, char word[VELA_WORD_SIZE]);

/* About Z, then X, then Y. */
vela_quat vela_rotation_of_degrees(vela_vec3 degrees);
vela_vec3 vela_degrees_of_rotation(vela_quat rotation);

#endif
