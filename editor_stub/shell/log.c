#include "editor_stub/shell/log.h"

#include <string.h>
#include <uv.h>

#define SHOWN_SECONDS 12.0f

enum {
    MOST_MESSAGES = 1000,
    MESSAGE_SIZE = 1024
};

typedef struct message {
    vela_log_level level;
    uint32_t times;
    char text[MESSAGE_SIZE];
} message;

struct vela_message_log {
    vela_logger next;
    uv_mutex_t mutex; /* Over the rest. Nothing is logged while it is held. */
    uint64_t first, end;
    float latest_age;
    message messages[MOST_MESSAGES];
};

static const uint32_t COLORS[] = {VELA_GUI_TEXT, VELA_GUI_WARNING, VELA_GUI_ERROR};

vela_message_log *vela_message_log_create(vela_logger next, vela_error *error)
{
    vela_message_log *log = vela_panel_allocate(sizeof *log, error);
    if (log && uv_mutex_init(&log->mutex) != 0) {
        free(log);
        vela_error_set(error, VELA_ERROR_MEMORY, "out of mutexes");
        return NULL;
    }
    if (log)
        log->next = next;
    return log;
}

void vela_message_log_destroy(vela_message_log *log)
{
    if (log)
        uv_mutex_destroy(&log->mutex);
    free(log);
}

static message *latest(vela_message_log *log)
{
    return log->end > log->first ? &log->messages[(log->end - 1) % MOST_MESSAGES] : NULL;
}

static void add(void *user, vela_log_level level, const char *text)
{
    vela_message_log *log = user;
    uv_mutex_lock(&log->mutex);
    message *last = latest(log);
    bool is_new = !last || strncmp(last->text, text, MESSAGE_SIZE - 1) != 0;
    if (is_new) {
        last = &log->messages[log->end++ % MOST_MESSAGES];
        log->first += log->end - log->first > MOST_MESSAGES;
        *last = (message){level};
        snprintf(last->text, MESSAGE_SIZE, "%s", text);
    }
    last->times++;
    log->latest_age = 0;
    uv_mutex_unlock(&log->mutex);
    if (is_new)
        vela_log(&log->next, level, "%s", text);
}

bool vela_message_log_next_error(vela_message_log *log, uint64_t *next, char *text, size_t size)
{
    bool found = false;
    uv_mutex_lock(&log->mutex);
    for (*next = *next > log->first ? *next : log->first; !found && *next < log->end; ++*next) {
        const message *each = &log->messages[*next % MOST_MESSAGES];
        if ((found = each->level == VELA_LOG_ERROR))
            snprintf(text, size, "%s", each->text);
    }
    uv_mutex_unlock(&log->mutex);
    return found;
}

vela_logger vela_message_log_logger(vela_message_log *log)
{
    return (vela_logger){add, log};
}

static void draw_message(const message *shown)
{
    int length = (int)strcspn(shown->text, "\n");
    vela_gui_textf(COLORS[shown->level], shown->times > 1 ? "%.*s  (%u times)" : "%.*s", length,
                   shown->text, shown->times);
    vela_gui_tooltip(shown->text);
}

void vela_message_log_draw_latest(vela_message_log *log, float dt)
{
    uv_mutex_lock(&log->mutex);
    log->latest_age += dt;
    if (latest(log) && log->latest_age < SHOWN_SECONDS)
        draw_message(latest(log));
    uv_mutex_unlock(&log->mutex);
}

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)error;
    return workspace->logger.user;
}

static void leave(void *state)
{
    (void)state;
}

static void draw(void *state, vela_workspace *workspace)
{
    vela_message_log *log = state;
    uv_mutex_lock(&log->mutex);
    if (vela_gui_button("Clear"))
        log->first = log->end;
    vela_gui_same_line(0);
    vela_gui_text(VELA_GUI_DIM, "Click a message to copy it.");
    uint32_t count = (uint32_t)(log->end - log->first);
    vela_gui_begin_child("messages", (vela_vec2){0}, 0);
    vela_gui_list list = vela_gui_list_begin(count);
    if (vela_gui_scrolled_to_end() && count && log->latest_age < 0.5f)
        vela_gui_list_reveal(count - 1);
    for (uint32_t row = list.first; row < list.end; row++) {
        const message *shown = &log->messages[(log->first + row) % MOST_MESSAGES];
        vela_gui_list_row(&list, row);
        draw_message(shown);
        if (vela_gui_clicked(VELA_MOUSE_LEFT))
            vela_app_set_clipboard(workspace->app, shown->text, NULL);
    }
    vela_gui_end_child();
    uv_mutex_unlock(&log->mutex);
}

const vela_panel vela_log_panel = {"Log", VELA_GUI_STILL, create, leave, draw};
