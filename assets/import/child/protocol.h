/* What the library and vela-convert say to each other, over the child's standard input and output.
 *
 * The child starts as `vela-convert VERSION SCALE UP PATH`: two settings, which may be empty, and
 * the model's asset path. It sends messages, and the parent replies to those that ask. */
#ifndef VELA_ASSETS_IMPORT_CHILD_PROTOCOL_H
#define VELA_ASSETS_IMPORT_CHILD_PROTOCOL_H

#include <stdint.h>

/* Raise it when the messages change, or when the same model would convert differently. */
#define VELA_CONVERTER_VERSION 2

typedef enum vela_message_kind {
    /* From the child. Paths are relative to the model. */
    VELA_MESSAGE_MODEL = 1, /* Asks for the model's own bytes. */
    VELA_MESSAGE_READ,      /* Asks for those of a file. */
    VELA_MESSAGE_LINK,      /* Asks whether the result may name an image file. */
    VELA_MESSAGE_WARNING,
    VELA_MESSAGE_FAILURE,
    VELA_MESSAGE_RESULT, /* A GLB. */
    /* Replies. */
    VELA_MESSAGE_GRANTED,
    VELA_MESSAGE_REFUSED, /* With the cause. */
} vela_message_kind;

/* `size` bytes follow it. Text has no final zero. */
typedef struct vela_message {
    uint32_t kind, size;
} vela_message;

#endif
