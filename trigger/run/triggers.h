#ifndef VELA_TRIGGER_RUN_TRIGGERS_H
#define VELA_TRIGGER_RUN_TRIGGERS_H

#include <vela/trigger.h>

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/containers/hash_index.h"

typedef struct vela_trigger_instance {
    vela_node node; /* Null once it is detached. */
    const vela_trigger_program *program;
    void *state;
    bool stopped;
} vela_trigger_instance;

typedef struct vela_letter {
    vela_trigger_message message;
    uint32_t order; /* Of sending. */
} vela_letter;

typedef struct vela_mailbox {
    VELA_ARRAY(vela_letter) letters; /* Once delivered, by receiver, name and order. */
    vela_arena names;
} vela_mailbox;

struct vela_triggers {
    vela_triggers_desc desc;
    vela_trigger_context context;
    VELA_ARRAY(vela_trigger_instance) instances;
    vela_hash_index by_node; /* Positions in `instances`, from one. */
    vela_mailbox sent, delivered;
    uint64_t random;
    bool is_stepping;
    char text[2 * VELA_MAX_TRIGGER_TEXT + 1]; /* The last result of a built-in function. */
};

/* messages.c */
void vela_triggers_deliver(vela_triggers *triggers);
/* Of the delivered messages of that name for a node, the first that was sent at or after `order`.
 */
const vela_letter *vela_triggers_next_letter(const vela_triggers *triggers, vela_node node,
                                             const char *name, uint32_t order);

/* To the logger, whose default here shows all levels. */
void vela_triggers_log(const vela_triggers *triggers, vela_log_level level, const char *message);

#endif
