/* Writing a recording. It is flushed as it grows, so that it shows how a game came to crash. */
#include "app/replay/recording.h"

#include "app/actions/controls.h"
#include "assets/identity/disk.h"
#include "assets/usd/text/number.h"

static void put_number(FILE *file, float number)
{
    char text[VELA_USD_NUMBER_ROOM];
    fprintf(file, " %.*s", (int)(vela_usd_print_real(text, number, VELA_USD_FLOAT) - text), text);
}

static void put_vector(FILE *file, vela_vec2 vector)
{
    put_number(file, vector.x);
    put_number(file, vector.y);
}

static void put_text(FILE *file, const char *text)
{
    fputs(" \"", file);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(file, *at < ' ' || *at == '"' || *at == '%' ? "%%%02X" : "%c", *at);
    fputc('"', file);
}

static void put_control(FILE *file, bool down, uint32_t control)
{
    fputs(down ? "press " : "release ", file);
    vela_control_name name = vela_name_control((vela_control)control);
    for (const char *at = name.text; *at; at++)
        if (*at != ' ')
            fputc(*at, file);
}

static void put_frames(vela_recorder *recorder)
{
    if (!recorder->unwritten_frames)
        return;
    fprintf(recorder->file, "frames %u", recorder->unwritten_frames);
    put_number(recorder->file, recorder->last.seconds);
    fputc('\n', recorder->file);
    recorder->unwritten_frames = 0;
}

static void put_change(void *user, const vela_input_change *change)
{
    vela_recorder *recorder = user;
    FILE *file = recorder->file;
    const char *side = change->code == VELA_SIDE_LEFT ? "left" : "right";
    put_frames(recorder);
    switch (change->kind) {
    case VELA_CHANGE_KEY:
        put_control(file, change->down, change->code);
        if (change->letter != vela_usual_letter(change->code))
            fprintf(file, " %c", change->letter ? change->letter : '-');
        break;
    case VELA_CHANGE_MOUSE_BUTTON:
        put_control(file, change->down, VELA_CONTROL_MOUSE_BUTTONS + change->code);
        break;
    case VELA_CHANGE_GAMEPAD_BUTTON:
        put_control(file, change->down, VELA_CONTROL_GAMEPAD_BUTTONS + change->code);
        fprintf(file, " %u", change->gamepad);
        break;
    case VELA_CHANGE_MOTION:
        fputs("mouse", file);
        put_vector(file, change->position);
        put_vector(file, change->amount);
        break;
    case VELA_CHANGE_WHEEL:
        fputs("wheel", file);
        put_vector(file, change->amount);
        break;
    case VELA_CHANGE_TEXT:
        fputs("text", file);
        put_text(file, change->text);
        break;
    case VELA_CHANGE_COMPOSITION:
        fprintf(file, "compose %u", change->code);
        put_text(file, change->text);
        break;
    case VELA_CHANGE_GAMEPAD:
        fprintf(file, "%s %u", change->down ? "plug" : "unplug", change->gamepad);
        break;
    case VELA_CHANGE_STICK:
        fprintf(file, "stick %u %s", change->gamepad, side);
        put_vector(file, change->amount);
        break;
    case VELA_CHANGE_TRIGGER:
        fprintf(file, "trigger %u %s", change->gamepad, side);
        put_number(file, change->amount.x);
        break;
    }
    fputc('\n', file);
}

bool vela_recorder_open(vela_recorder *recorder, const char *file, vela_input *input,
                        vela_error *error)
{
    recorder->file = fopen(file, "we");
    if (!recorder->file) {
        vela_disk_fail_errno(error);
        return vela_error_prefix(error, "%s", file);
    }
    fprintf(recorder->file, VELA_RECORDING_MAGIC " %d\n", VELA_RECORDING_VERSION);
    input->observer = put_change;
    input->observer_user = recorder;
    return true;
}

bool vela_recorder_add_frame(vela_recorder *recorder, vela_recorded_frame frame, vela_error *error)
{
    bool resized = frame.width != recorder->last.width || frame.height != recorder->last.height;
    if (resized || frame.seconds != recorder->last.seconds)
        put_frames(recorder);
    if (resized)
        fprintf(recorder->file, "size %u %u\n", frame.width, frame.height);
    recorder->last = frame;
    recorder->unwritten_frames++;
    if (fflush(recorder->file) == 0 && !ferror(recorder->file))
        return true;
    vela_disk_fail_errno(error);
    return vela_error_prefix(error, "cannot record the input");
}

void vela_recorder_close(vela_recorder *recorder)
{
    if (!recorder->file)
        return;
    put_frames(recorder);
    fclose(recorder->file);
    recorder->file = NULL;
}
