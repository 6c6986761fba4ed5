#include "store/coders.h"

#include "support/support.h"

enum { ROOM = 256 };

static const char PLAIN[] = "one entry, one entry, one entry, and then another";

TEST(a_context_left_in_the_middle_of_a_frame_starts_afresh) {
    char packed[ROOM], plain[ROOM];
    ZSTD_CCtx *compressor = coders_take_compressor();
    ZSTD_CCtx_setPledgedSrcSize(compressor, 1 << 20);
    ZSTD_compressStream2(compressor, &(ZSTD_outBuffer){packed, ROOM, 0},
                         &(ZSTD_inBuffer){"abandoned", 9, 0}, ZSTD_e_continue);
    coders_return_compressor(compressor);
    assert_ptr_equal(coders_take_compressor(), compressor);
    ZSTD_outBuffer frame = {packed, ROOM, 0};
    ZSTD_inBuffer whole = {PLAIN, sizeof PLAIN, 0};
    assert_int_equal(ZSTD_compressStream2(compressor, &frame, &whole, ZSTD_e_end), 0);
    coders_return_compressor(compressor);

    ZSTD_DCtx *decompressor = coders_take_decompressor();
    ZSTD_decompressStream(decompressor, &(ZSTD_outBuffer){plain, ROOM, 0},
                          &(ZSTD_inBuffer){packed, frame.pos / 2, 0});
    coders_return_decompressor(decompressor);
    assert_ptr_equal(coders_take_decompressor(), decompressor);
    assert_int_equal(ZSTD_decompressStream(decompressor, &(ZSTD_outBuffer){plain, ROOM, 0},
                                           &(ZSTD_inBuffer){packed, frame.pos, 0}),
                     0);
    assert_string_equal(plain, PLAIN);
    coders_return_decompressor(decompressor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_left_in_the_middle_of_a_frame_starts_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
