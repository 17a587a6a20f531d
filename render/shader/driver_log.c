/* Puts the user's own files and lines into what a driver says of generated GLSL. */
#include "render/shader/shader.h"

#include <stdlib.h>

/* Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C0000: ...", and others
 * "ERROR: 0:12: ...". Returns what follows, or NULL if the message starts with no line. */
static const char *read_line_number(const char *message, uint32_t *line)
{
    static const char *const severities[] = {"ERROR: ", "WARNING: "};
    for (size_t i = 0; i < VELA_COUNT_OF(severities); i++)
        if (!strncmp(message, severities[i], strlen(severities[i])))
            message += strlen(severities[i]);
    if (message[0] != '0' || (message[1] != ':' && message[1] != '(') || message[2] < '0' ||
        message[2] > '9')
        return NULL;
    char *end;
    *line = (uint32_t)strtoul(message + 2, &end, 10);
    if (*end == '(')
        end += 1 + strspn(end + 1, "0123456789");
    return end + strspn(end, ") :");
}

static vela_source_line origin_of(const vela_stage_source *source, uint32_t line)
{
    for (uint32_t i = source->origins.count; i--;) {
        vela_line_origin origin = source->origins.items[i];
        if (origin.line <= line)
            return (vela_source_line){origin.from.file, origin.from.line + line - origin.line};
    }
    return (vela_source_line){0};
}

bool vela_fail_with_log(const vela_program *program, const vela_stage_source *source,
                        const char *log, vela_error *error)
{
    /* Later errors mostly follow from the first, so it is they that are cut. */
    char text[sizeof error->message * 3 / 4] = "";
    for (size_t used = 0; *(log += strspn(log, "\r\n")) && used < sizeof text;
         log += strcspn(log, "\r\n")) {
        uint32_t line;
        const char *rest = read_line_number(log, &line), *message = rest ? rest : log;
        vela_source_line at = rest ? origin_of(source, line) : (vela_source_line){0};
        if (!strncasecmp(log, "warning", strlen("warning")) ||
            !strncmp(message, "warning", strlen("warning")))
            continue;
        char number[16] = "";
        if (at.file)
            snprintf(number, sizeof number, ":%u", at.line);
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s%s: %.*s", used ? "\n" : "",
                                 at.file ? at.file->shown : program->name, number,
                                 (int)strcspn(message, "\r\n"), message);
    }
    if (!text[0])
        return vela_fail(error, VELA_ERROR_FORMAT, "%s: the driver refused it", program->name);
    return vela_fail(error, VELA_ERROR_FORMAT, "%s", text);
}
