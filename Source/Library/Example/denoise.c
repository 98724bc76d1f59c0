/* Cleans raw mono floats at 48 kHz from standard input to standard output, aligned and at the same length:
 *     sox in.wav -t f32 -r 48000 -c 1 - | ./denoise | sox -t f32 -r 48000 -c 1 - out.wav */

#include <lull.h>
#include <stdio.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { CAPACITY = 4096 }; /* more than the latency at this rate */

/* Writes the frames, but for those that are still to be dropped. */
static void write_after(size_t* to_drop, const float* frames, size_t count) {
    const size_t dropped = *to_drop < count ? *to_drop : count;
    *to_drop -= dropped;
    fwrite(frames + dropped, sizeof *frames, count - dropped, stdout);
}

int main(void) {
#ifdef _WIN32 /* where the standard streams start as text, and end at the first byte of 26 */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    lull_stream* stream;
    lull_error error;
    if (lull_stream_create(NULL, 48000, 1, LULL_PRECISION_AUTO, &stream, &error) != LULL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const size_t latency = (size_t)lull_stream_latency(stream);
    size_t to_drop = latency;
    float block[CAPACITY];
    for (size_t count; (count = fread(block, sizeof *block, CAPACITY, stdin)) > 0;) {
        lull_stream_process(stream, block, block, count);
        write_after(&to_drop, block, count);
    }
    lull_stream_flush(stream, block);
    write_after(&to_drop, block, latency);

    lull_stream_free(stream);
    return ferror(stdin) || fflush(stdout) != 0;
}
