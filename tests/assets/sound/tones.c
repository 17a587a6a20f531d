#include "tests/assets/sound/tones.h"

#include <sndfile.h>

static int format_of(const char *name)
{
    return strstr(name, ".ogg")    ? SF_FORMAT_OGG | SF_FORMAT_VORBIS
           : strstr(name, ".opus") ? SF_FORMAT_OGG | SF_FORMAT_OPUS
           : strstr(name, ".flac") ? SF_FORMAT_FLAC | SF_FORMAT_PCM_16
           : strstr(name, ".mp3")  ? SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III
                                   : SF_FORMAT_WAV | SF_FORMAT_PCM_16;
}

void write_tone(fixture *test, const char *name, tone wanted)
{
    int rate = wanted.rate ? wanted.rate : 48000, channels = wanted.channels ? wanted.channels : 1;
    SF_INFO info = {0, rate, channels, wanted.format ? wanted.format : format_of(name)};
    SNDFILE *file = sf_open(fixture_path(test, name), SFM_WRITE, &info);
    assert_non_null(file);
    long frames = lround((wanted.seconds ? wanted.seconds : 1) * rate);
    for (long done = 0, count; done < frames; done += count) {
        float block[8 * 512], *sample = block;
        count = VELA_MIN(512, frames - done);
        for (long frame = done; frame < done + count; frame++)
            for (int channel = 1; channel <= channels; channel++)
                *sample++ = (float)((wanted.level ? wanted.level : TONE_LEVEL) *
                                    sin(2 * M_PI * wanted.hertz * channel * (double)frame / rate));
        assert_int_equal(sf_writef_float(file, block, count), count);
    }
    sf_close(file);
}

double level_at(const float *samples, size_t frame_count, size_t stride, double frequency)
{
    double real = 0, imaginary = 0, count = (double)frame_count;
    for (size_t i = 0; i < frame_count; i++) {
        double windowed = samples[i * stride] * (1 - cos(2 * M_PI * (double)i / count));
        real += windowed * cos(2 * M_PI * frequency * (double)i);
        imaginary += windowed * sin(2 * M_PI * frequency * (double)i);
    }
    return 2 * hypot(real, imaginary) / count;
}
