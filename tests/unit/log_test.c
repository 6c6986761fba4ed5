#include "bzwhy/read/log.h"

#include <zstd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/text.h"
#include "support/support.h"

typedef struct {
    bool ok, partial;
    size_t spawns, files;
    Error error;
} Outcome;

static Outcome read_bytes(Str bytes) {
    Pool pool;
    Run run;
    Outcome outcome = {0};
    pool_init(&pool);
    run_init(&run, &pool, "log");
    Stream *stream = stream_open_bytes(bytes);
    outcome.ok = log_read(stream, &run, &outcome.error);
    outcome.partial = run.partial != NULL;
    outcome.spawns = run.spawns.count;
    outcome.files = run.files.count;
    stream_close(stream);
    run_close(&run);
    pool_close(&pool);
    return outcome;
}

static Text unpacked(const char *path) {
    Error error;
    Text text = {0};
    Stream *stream = stream_open(path, NULL, &error);
    assert_ok(stream, &error);
    text_add(&text, stream_peek(stream, SIZE_MAX));
    stream_close(stream);
    return text;
}

TEST(a_log_cut_anywhere_is_read_as_far_as_it_goes) {
    const char *paths[] = {TEST_DATA "/logs/copt_march/after.compact.zst",
                           TEST_DATA "/logs/copt_march/after.bin.zst",
                           TEST_DATA "/logs/copt_march/after.json.zst"};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Text log = unpacked(paths[i]);
        size_t spawns = 0, cuts = 0, partial = 0;
        for (size_t size = 100; size < log.size; size += 1 + support_random(&seed, 700), cuts++) {
            Outcome outcome = read_bytes((Str){log.data, size});
            assert_ok(outcome.ok, &outcome.error);
            assert_true(outcome.spawns >= spawns);
            spawns = outcome.spawns;
            partial += outcome.partial;
        }
        // A cut between two records leaves a valid, shorter log.
        assert_true(partial * 10 > cuts * 9);
        Outcome whole = read_bytes(text_str(&log));
        assert_true(whole.ok && !whole.partial);
        assert_int_equal(whole.spawns, 29);
        text_close(&log);
    }
}

TEST(json_objects_may_span_and_exceed_the_window) {
    enum { SMALL = 400, INPUTS = 200, HUGE_INPUTS = 150000 };
    Text log = {0};
    for (int spawn = 0; spawn <= SMALL; spawn++) {
        text_add(&log, str("{\r\n \"commandArgs\": [\"é\\\"}{\"], \"inputs\": [{\"path\": \"\"}"));
        for (int i = 0; i < (spawn == SMALL / 2 ? HUGE_INPUTS : INPUTS); i++)
            text_printf(&log, ", {\"path\": \"dir/日本/file%d.h\", \"isTool\": false}", i);
        text_add(&log, str("]}\r\n"));
    }
    Outcome outcome = read_bytes(text_str(&log));
    assert_ok(outcome.ok, &outcome.error);
    assert_false(outcome.partial);
    assert_int_equal(outcome.spawns, SMALL + 1);
    assert_int_equal(outcome.files, HUGE_INPUTS + 2);
    text_close(&log);
}

TEST(broken_json_is_an_error_and_not_a_shorter_log) {
    const char *logs[] = {"{\"commandArgs\": [\"a\"]} nonsense {\"commandArgs\": [\"b\"]}",
                          "{\"commandArgs\": [\"a\"]}{\"commandArgs\": 5}",
                          "{\"commandArgs\": [\"\xff\"]}{\"commandArgs\": [\"b\"]}"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        Outcome outcome = read_bytes(str(logs[i]));
        assert_false(outcome.ok);
        assert_contains(outcome.error.message, "corrupt JSON log at byte");
    }
}

TEST(a_binary_log_that_starts_like_json_is_binary) {
    Text log = {0};
    // 123 bytes: an argument of 32 and one of 84, and a mnemonic.
    text_printf(&log, "{\n %-32s\n%c%-84s\x52\x01M", " \"commandArg", 84, "x");
    Outcome outcome = read_bytes(text_str(&log));
    assert_ok(outcome.ok, &outcome.error);
    assert_int_equal(outcome.spawns, 1);
    text_close(&log);
}

TEST(a_reference_to_a_missing_entry_is_corruption) {
    static const char log[] = "\x0b\x12\x09\x0a\x07SHA-256"
                              "\x07\x08\x01\x32\x03\x2a\x01\x09";
    Outcome outcome = read_bytes((Str){log, sizeof log - 1});
    assert_false(outcome.ok);
    assert_contains(outcome.error.message, "at byte 12: an entry refers to one that is missing");
}

TEST(a_decompression_bomb_is_refused) {
    enum { FRAME = 16 << 20, FRAMES = 1000 };
    char *spaces = memset(memory_alloc(FRAME, 1), ' ', FRAME);
    char frame[4096];
    Text bomb = {0};
    static const char start[] = "{\"commandArgs\": [\"a\"]}";
    text_add(&bomb, (Str){frame, ZSTD_compress(frame, sizeof frame, start, strlen(start), 1)});
    size_t size = ZSTD_compress(frame, sizeof frame, spaces, FRAME, 1);
    for (int i = 0; i < FRAMES; i++)
        text_add(&bomb, (Str){frame, size});
    Outcome outcome = read_bytes(text_str(&bomb));
    assert_false(outcome.ok);
    assert_contains(outcome.error.message, "10,000-fold");
    text_close(&bomb);
    free(spaces);
}

TEST(a_directory_that_spells_out_to_gigabytes_is_refused) {
    enum { PATH = 1 << 20, FILES = 2000 };
    // One entry: a directory with a path of 2^20 bytes, and files with empty names.
    static const char start[] = "\x0b\x12\x09\x0a\x07SHA-256"
                                "\xaa\x9f\x40\x08\x01\x22\xa4\x9f\x40\x0a\x80\x80\x40";
    Text log = {0};
    text_add(&log, (Str){start, sizeof start - 1});
    for (int i = 0; i < PATH; i++)
        text_add_char(&log, 'd');
    for (int i = 0; i < FILES; i++)
        text_add(&log, (Str){"\x12\x00", 2});
    Outcome outcome = read_bytes(text_str(&log));
    assert_false(outcome.ok);
    assert_contains(outcome.error.message, "directories expand");
    text_close(&log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_cut_anywhere_is_read_as_far_as_it_goes),
        cmocka_unit_test(json_objects_may_span_and_exceed_the_window),
        cmocka_unit_test(broken_json_is_an_error_and_not_a_shorter_log),
        cmocka_unit_test(a_binary_log_that_starts_like_json_is_binary),
        cmocka_unit_test(a_reference_to_a_missing_entry_is_corruption),
        cmocka_unit_test(a_decompression_bomb_is_refused),
        cmocka_unit_test(a_directory_that_spells_out_to_gigabytes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
