/* The messages that the log panel lists. The oldest are forgotten. */
#ifndef VELA_EDITOR_LOG_H
#define VELA_EDITOR_LOG_H

#include "editor_stub/panel.h"

typedef struct vela_message_log vela_message_log;

/* The caller owns it. It passes each message on to `next`. NULL is ignored. */
vela_message_log *vela_message_log_create(vela_logger next, vela_error *error);
void vela_message_log_destroy(vela_message_log *log);
vela_logger vela_message_log_logger(vela_message_log *log);
/* As a line of text, for a few seconds after it came. */
void vela_message_log_draw_latest(vela_message_log *log, float dt);
/* Copies the first error from the message numbered `*next` on, and moves past it. */
bool vela_message_log_next_error(vela_message_log *log, uint64_t *next, char *text, size_t size);

#endif
