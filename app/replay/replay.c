/* Reading a recording, and playing it. */
#include "app/replay/recording.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <vela/app.h>

#include "app/actions/controls.h"
#include "assets/identity/disk.h"
#include "assets/usd/text/number.h"

#define MOST_BYTES (256u << 20)
#define BLANKS " \t"

/* After a failure the readers give zeroes, so a line is checked once, at its end. */
typedef struct reader {
    vela_replay *replay;
    char *at; /* Within a line, which ends with a zero. */
    vela_recorded_frame frame;
    bool failed;
    vela_error *error;
} reader;

static void reject(reader *in, const char *expected, const char *found)
{
    if (!in->failed)
        vela_error_set(in->error, VELA_ERROR_FORMAT, "expected %s, but found %s%.60s%s", expected,
                       *found ? "'" : "nothing", found, *found ? "'" : "");
    in->failed = true;
}

static bool has_more(reader *in)
{
    in->at += strspn(in->at, BLANKS);
    return *in->at && *in->at != '#';
}

static const char *take_word(reader *in)
{
    if (!has_more(in))
        return "";
    const char *word = in->at;
    in->at += strcspn(in->at, BLANKS);
    if (*in->at)
        *in->at++ = 0;
    return word;
}

static double take_within(reader *in, double least, double most, bool whole)
{
    const char *word = take_word(in);
    double number = 0;
    const char *end = vela_usd_scan_number(word, &number);
    if (end && !*end && number >= least && number <= most && (!whole || number == floor(number)))
        return number;
    char expected[80];
    snprintf(expected, sizeof expected, "a %snumber from %.0f to %.0f", whole ? "whole " : "",
             least, most);
    reject(in, expected, word);
    return 0;
}

static uint32_t take_integer(reader *in, uint32_t least, uint32_t most)
{
    return (uint32_t)take_within(in, least, most, true);
}

static float take_amount(reader *in)
{
    return (float)take_within(in, -VELA_LARGEST_INPUT, VELA_LARGEST_INPUT, false);
}

static vela_vec2 take_vector(reader *in)
{
    float x = take_amount(in);
    return (vela_vec2){x, take_amount(in)};
}

static uint32_t take_gamepad(reader *in)
{
    return take_integer(in, 0, VELA_MAX_GAMEPADS - 1);
}

static vela_gamepad_side take_side(reader *in)
{
    const char *word = take_word(in);
    if (strcasecmp(word, "right") == 0)
        return VELA_SIDE_RIGHT;
    if (strcasecmp(word, "left") != 0)
        reject(in, "left or right", word);
    return VELA_SIDE_LEFT;
}

/* Decodes it where it lies. */
static const char *take_text(reader *in)
{
    char *close = has_more(in) && *in->at == '"' ? strchr(in->at + 1, '"') : NULL;
    if (!close) {
        reject(in, "text in double quotes", in->at);
        return "";
    }
    char *text = in->at, *end = text;
    for (const unsigned char *at = (unsigned char *)text + 1; *at != '"'; at++) {
        if (*at == '%' && isxdigit(at[1]) && isxdigit(at[2])) {
            *end++ = (char)strtoul((char[]){(char)at[1], (char)at[2], 0}, NULL, 16);
            at += 2;
        } else {
            *end++ = (char)*at;
        }
    }
    *end = 0;
    in->at = close + 1;
    for (const char *at = text; *at && !in->failed; at += vela_character_length(at))
        if (!vela_character_length(at))
            reject(in, "UTF-8", "another encoding");
    return text;
}

static char take_letter(reader *in, vela_key key)
{
    const char *word = take_word(in);
    if (!*word)
        return vela_usual_letter(key);
    if (word[1] || (*word != '-' && (*word < 'a' || *word > 'z')))
        reject(in, "a letter from a to z, or '-'", word);
    return (char)(*word == '-' ? 0 : *word);
}

static vela_input_change take_button(reader *in, bool down)
{
    const char *name = take_word(in);
    uint32_t control = vela_find_control(name, strlen(name));
    if (control >= VELA_CONTROL_GAMEPAD_BUTTONS && control < VELA_CONTROL_TRIGGERS)
        return (vela_input_change){VELA_CHANGE_GAMEPAD_BUTTON,
                                   control - VELA_CONTROL_GAMEPAD_BUTTONS,
                                   has_more(in) ? take_gamepad(in) : 0, down};
    if (control >= VELA_CONTROL_MOUSE_BUTTONS && control < VELA_CONTROL_WHEEL_WAYS)
        return (vela_input_change){VELA_CHANGE_MOUSE_BUTTON, control - VELA_CONTROL_MOUSE_BUTTONS,
                                   .down = down};
    if (!control || control >= VELA_KEY_COUNT)
        reject(in, "a key or a button", name);
    return (vela_input_change){VELA_CHANGE_KEY, control, .down = down,
                               .letter = take_letter(in, control)};
}

static vela_input_change take_change(reader *in, const char *verb)
{
    vela_input_change change = {0};
    if (strcmp(verb, "press") == 0 || strcmp(verb, "release") == 0) {
        change = take_button(in, *verb == 'p');
    } else if (strcmp(verb, "mouse") == 0) {
        change = (vela_input_change){VELA_CHANGE_MOTION, .position = take_vector(in)};
        change.amount = take_vector(in);
    } else if (strcmp(verb, "wheel") == 0) {
        change = (vela_input_change){VELA_CHANGE_WHEEL, .amount = take_vector(in)};
    } else if (strcmp(verb, "text") == 0) {
        change = (vela_input_change){VELA_CHANGE_TEXT, .text = take_text(in)};
    } else if (strcmp(verb, "compose") == 0) {
        change = (vela_input_change){VELA_CHANGE_COMPOSITION, take_integer(in, 0, UINT32_MAX)};
        change.text = take_text(in);
    } else if (strcmp(verb, "plug") == 0 || strcmp(verb, "unplug") == 0) {
        change = (vela_input_change){VELA_CHANGE_GAMEPAD, 0, take_gamepad(in), *verb == 'p'};
    } else if (strcmp(verb, "stick") == 0 || strcmp(verb, "trigger") == 0) {
        change.kind = *verb == 's' ? VELA_CHANGE_STICK : VELA_CHANGE_TRIGGER;
        change.gamepad = take_gamepad(in);
        change.code = take_side(in);
        change.amount = *verb == 's' ? take_vector(in) : (vela_vec2){take_amount(in)};
    } else {
        reject(in,
               "frames, size, press, release, mouse, wheel, text, compose, plug, unplug, stick or "
               "trigger",
               verb);
    }
    return change;
}

static bool read_line(reader *in, bool is_first)
{
    vela_replay *replay = in->replay;
    const char *verb = take_word(in);
    bool stored = true;
    if (is_first) {
        if (strcmp(verb, VELA_RECORDING_MAGIC) != 0)
            reject(in, "'" VELA_RECORDING_MAGIC "', with which a recording starts", verb);
        uint32_t version = take_integer(in, 1, UINT32_MAX);
        if (!in->failed && version > VELA_RECORDING_VERSION)
            return vela_fail(in->error, VELA_ERROR_UNSUPPORTED,
                             "version %u is newer than this Vela reads", version);
    } else if (strcmp(verb, "size") == 0) {
        in->frame.width = take_integer(in, 1, VELA_MAX_PICTURE_SIDE);
        in->frame.height = take_integer(in, 1, VELA_MAX_PICTURE_SIDE);
    } else if (strcmp(verb, "frames") == 0) {
        uint32_t frames = take_integer(in, 1, UINT32_MAX);
        if (has_more(in))
            in->frame.seconds = (float)take_within(in, 0, VELA_MAX_FRAME_DT, false);
        vela_replay_stretch stretch = {replay->changes.count, frames, in->frame};
        stored = vela_array_push(&replay->allocator, &replay->stretches, stretch);
    } else {
        vela_input_change change = take_change(in, verb);
        stored = vela_array_push(&replay->allocator, &replay->changes, change);
    }
    if (has_more(in))
        reject(in, "the end of the line", in->at);
    return !in->failed && (stored || vela_fail_memory(in->error));
}

bool vela_replay_parse(vela_replay *replay, const void *bytes, size_t size, vela_error *error)
{
    if (memchr(bytes, 0, size))
        return vela_fail(error, VELA_ERROR_FORMAT, "it is not UTF-8 text");
    char *next = replay->text = vela_allocate(&replay->allocator, size + 1, 1);
    if (!next)
        return vela_fail_memory(error);
    memcpy(next, bytes, size);
    next[size] = 0;
    next += strncmp(next, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

    reader in = {replay, .frame.seconds = 1.0f / 60, .error = error};
    bool is_first = true;
    for (uint32_t line = 1; *next; line++) {
        in.at = next;
        char *end = next + strcspn(next, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n') + (end[0] != 0);
        *end = 0;
        if (!has_more(&in))
            continue;
        if (!read_line(&in, is_first))
            return vela_error_prefix(error, "line %u", line);
        is_first = false;
    }
    /* A game that crashed in a frame had written that frame's changes, but not its length. */
    uint32_t count = replay->stretches.count;
    if (replay->changes.count > (count ? replay->stretches.items[count - 1].changes_end : 0) &&
        !vela_array_push(&replay->allocator, &replay->stretches,
                         (vela_replay_stretch){replay->changes.count, 1, in.frame}))
        return vela_fail_memory(error);
    return replay->stretches.count || vela_fail(error, VELA_ERROR_FORMAT, "it has no frames");
}

bool vela_replay_open(vela_replay *replay, const char *file, vela_error *error)
{
    vela_source source = {0};
    bool understood = vela_disk_read(&replay->allocator, file, MOST_BYTES, &source, error);
    if (understood) {
        understood = vela_replay_parse(replay, source.bytes, source.size, error);
        vela_free(&replay->allocator, (void *)source.bytes);
    }
    return understood || vela_error_prefix(error, "%s", file);
}

void vela_replay_close(vela_replay *replay)
{
    vela_array_free(&replay->allocator, &replay->changes);
    vela_array_free(&replay->allocator, &replay->stretches);
    vela_free(&replay->allocator, replay->text);
}

vela_recorded_frame vela_replay_next_frame(vela_replay *replay, vela_input *input)
{
    vela_replay_stretch *stretch = &replay->stretches.items[replay->next_stretch];
    while (replay->next_change < stretch->changes_end)
        vela_input_apply(input, &replay->changes.items[replay->next_change++]);
    replay->next_stretch += !--stretch->frames;
    return stretch->frame;
}
