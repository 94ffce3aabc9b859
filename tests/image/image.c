/* The pictures were written by other programs: see pictures/make.py. */
#include "bench/image/image.h"
#include "tests/plan/configs.h"

#include <zlib.h>

enum { WIDTH = 24, HEIGHT = 16, SQUARE = 8 };

/* Red, green, blue and gray of each square. */
static const uint8_t squares[2][3][4] = {{{255, 0, 0, 76}, {0, 255, 0, 150}, {0, 0, 255, 29}},
                                         {{255, 255, 255, 255}, {0, 0, 0, 0}, {200, 100, 50, 124}}};

static int enter(void **state) {
    char *pictures = path_join(getenv("SOURCE_ROOT"), "tests/image/pictures");
    const int failed = scratch_enter(state) || symlink(pictures, "pictures");
    free(pictures);
    return failed;
}

static void assert_reads(const char *path, int stored, int channels) {
    uint8_t pixels[HEIGHT * WIDTH * 4] = {0};
    ImageInfo info;
    Error error;
    if (!image_inspect(path, &info, &error) || !image_read(path, channels, pixels, WIDTH, HEIGHT, &error))
        fail_msg("%s", error.message);
    assert_int_equal(info.channels, stored);
    for (int i = 0; i < HEIGHT * WIDTH * channels; i++) {
        const int channel = i % channels, pixel = i / channels;
        const uint8_t *square = squares[pixel / WIDTH / SQUARE][pixel % WIDTH / SQUARE];
        const int alpha = stored == 4 ? 128 : 255;
        const int expected =
            channel == 3 ? alpha : square[channels == 1 || strstr(path, "gray") ? 3 : channel];
        if (abs(pixels[i] - expected) > (strstr(path, ".jpg") ? 2 : 0))
            fail_msg("%s as %d channels: byte %d is %d, not %d", path, channels, i, pixels[i], expected);
    }
}

static void every_form_gives_the_same_picture(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int channels;
    } files[] = {{"rgb.png", 3},        {"palette.png", 3},  {"palette-alpha.png", 4}, {"rgba.png", 4},
                 {"gray-alpha.png", 4}, {"gray-16.png", 1},  {"interlaced-16.png", 3}, {"progressive.jpg", 3},
                 {"gray.jpg", 1},       {"cmyk.jpg", 3},     {"turned-2.png", 3},      {"turned-3.png", 3},
                 {"turned-4.png", 3},   {"turned-5.png", 3}, {"turned-6.png", 3},      {"turned-7.png", 3},
                 {"turned-8.png", 3},   {"turned-6.jpg", 3}};
    for (int i = 0; i < PB_COUNT(files); i++) {
        char *path = path_join("pictures", files[i].name);
        for (int channels = 1; channels <= 4; channels += channels == 1 ? 2 : 1)
            assert_reads(path, files[i].channels, channels);
        free(path);
    }
}

static void what_is_written_reads_back(void **state) {
    (void)state;
    uint8_t written[7 * 5 * 4], read[sizeof written];
    Error error;
    for (size_t i = 0; i < sizeof written; i++)
        written[i] = (uint8_t)(i * 37);
    for (int channels = 1; channels <= 4; channels += channels == 1 ? 2 : 1) {
        assert_true(image_write_png("out.png", written, 7, 5, channels, &error));
        assert_true(image_read("out.png", channels, read, 7, 5, &error));
        assert_memory_equal(read, written, 7 * 5 * channels);
    }
    assert_false(image_read("out.png", 1, read, 5, 7, &error));
    assert_contains(error.message, "out.png is 7x5, not 5x7");
    assert_false(image_write_png("missing/out.png", written, 7, 5, 1, &error));
    assert_int_equal(error.status, EXIT_MACHINE);
}

static void assert_bytes_refused(const Text *file, size_t length, const char *message) {
    ImageInfo info;
    Error error;
    write_bytes("bad", file->data, length);
    assert_false(image_inspect("bad", &info, &error));
    assert_int_equal(error.status, EXIT_INPUT);
    assert_contains(error.message, message);
    unlink("bad");
}

static void damaged_and_vast_files_are_refused(void **state) {
    (void)state;
    Text png = {0}, jpeg = {0};
    Error error;
    assert_true(file_read("pictures/rgb.png", 1 << 20, &png, &error) &&
                file_read("pictures/progressive.jpg", 1 << 20, &jpeg, &error));
    for (size_t length = 0; length < png.length; length++)
        assert_bytes_refused(&png, length,
                             length == 0  ? "empty"
                             : length < 4 ? "neither"
                                          : "bad: this PNG is damaged");
    for (size_t length = 3; length < jpeg.length; length++)
        assert_bytes_refused(&jpeg, length, "bad: this JPEG is damaged");

    enum { HEADER = 12, CHECKSUM = 29 };
    png.data[HEADER + 5] = png.data[HEADER + 9] = 1; /* 65,536 more of width and of height */
    assert_bytes_refused(&png, png.length, "CRC");
    const uLong checksum = crc32(0, (const Bytef *)png.data + HEADER, CHECKSUM - HEADER);
    for (int i = 0; i < 4; i++)
        png.data[CHECKSUM + i] = (char)(checksum >> (24 - 8 * i));
    assert_bytes_refused(&png, png.length, "it is 65560x65552, and the limit is 268435456 pixels");
    text_free(&png), text_free(&jpeg);
}

static void a_picture_sets_the_size_of_a_sweep(void **state) {
    (void)state;
    assert_made(
        cases_of(
            "{variants: naive, blocks: 8, sizes: 99, workload: blur, sweeps: [{input: 'pictures/turned-6.jpg'},"
            "{input: 'pictures/rgba.png', params: {channels: 1}, sizes: 24x16}]}"),
        "blur/naive/24x16/radius=1,channels=3,input=turned-6.jpg/8x1x1 "
        "blur/naive/24x16/radius=1,channels=1,input=rgba.png/8x1x1 ");
    assert_refused("{workload: blur, sizes: 99, input: 'pictures/rgb.png'}",
                   "input: the picture sets the size, 24x16");
    assert_refused("{workload: blur, input: 'pictures/make.py'}", "neither a PNG nor a JPEG");
    assert_refused("{workload: matmul, input: 'pictures/rgb.png'}", "for a workload on pictures");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_picture),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(damaged_and_vast_files_are_refused),
        cmocka_unit_test(a_picture_sets_the_size_of_a_sweep),
    };
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
