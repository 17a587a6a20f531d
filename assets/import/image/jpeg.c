#include "assets/import/image/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

enum {
    /* Each is a pass over the whole picture, however few its bytes. Encoders write about ten. */
    MOST_SCANS = 64,
};

typedef struct decoder {
    struct jpeg_decompress_struct jpeg; /* First, as the callbacks are given its address. */
    struct jpeg_error_mgr faults;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    vela_error *error;
} decoder;

static void on_fault(j_common_ptr jpeg)
{
    decoder *state = (decoder *)jpeg;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        vela_fail_memory(state->error);
    else
        vela_image_fail(state->error, cause);
    longjmp(state->escape, 1);
}

/* After most warnings the library would make up the pixels that it lacks. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_fault(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    decoder *state = (decoder *)jpeg;
    if (state->jpeg.input_scan_number <= MOST_SCANS)
        return;
    vela_error_set(state->error, VELA_ERROR_LIMIT, "the JPEG has more than %d scans", MOST_SCANS);
    longjmp(state->escape, 1);
}

/* Adobe's programs, and those that follow them, store each ink inverted. */
static void inks_to_rgba(uint8_t *pixel, uint32_t count)
{
    for (; count--; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_rows(struct jpeg_decompress_struct *jpeg, uint8_t *pixels)
{
    bool inks = jpeg->num_components == 4;
    jpeg->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (inks)
            inks_to_rgba(row, jpeg->output_width);
    }
}

static bool decode(decoder *state, const uint8_t *bytes, size_t size, vela_texture *texture)
{
    if (setjmp(state->escape))
        return false;
    jpeg_create_decompress(&state->jpeg);
    state->jpeg.progress = &state->progress;
    jpeg_mem_src(&state->jpeg, bytes, size);
    jpeg_read_header(&state->jpeg, TRUE);
    texture->width = state->jpeg.image_width;
    texture->height = state->jpeg.image_height;
    texture->format = VELA_PIXELS_RGBA8;
    if (texture->pixels)
        read_rows(&state->jpeg, (uint8_t *)texture->pixels);
    return true;
}

bool vela_jpeg_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    decoder state = {.progress.progress_monitor = on_progress, .error = error};
    state.jpeg.err = jpeg_std_error(&state.faults);
    state.faults.error_exit = on_fault;
    state.faults.emit_message = on_message;
    bool ok = decode(&state, bytes, size, texture);
    jpeg_destroy_decompress(&state.jpeg);
    return ok;
}
