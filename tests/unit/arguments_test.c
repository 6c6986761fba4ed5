#include "bzwhy/read/arguments.h"

#include "support/support.h"

static void encode(Text *encoded, Str word) {
    text_add_char(encoded, '\x0a');
    if (word.size >= 0x80)
        text_add_char(encoded, (char)(word.size | 0x80));
    text_add_char(encoded, (char)(word.size >= 0x80 ? word.size >> 7 : word.size));
    text_add(encoded, word);
}

// The words are prefixes of each other and hold the argument tag, to mislead a byte comparison.
TEST(commands_that_drift_apart_read_as_they_were_written) {
    enum { MOST_WORDS = 60, LONGEST_WORD = 140 };
    char letters[LONGEST_WORD];
    memset(letters, '\x0a', sizeof letters);
    Pool pool;
    Run run;
    pool_init(&pool);
    run_init(&run, &pool, "log");
    ArgumentReader arguments = {0};
    Text encoded = {0};
    uint32_t sizes[MOST_WORDS] = {0};
    uint64_t seed = 7;
    for (int command = 0; command < 3000; command++) {
        sizes[support_random(&seed, MOST_WORDS)] = support_random(&seed, LONGEST_WORD);
        uint32_t first = support_random(&seed, 3);
        uint32_t count = support_random(&seed, MOST_WORDS - first);
        text_truncate(&encoded, 0);
        for (uint32_t i = 0; i < count; i++)
            encode(&encoded, (Str){letters, sizes[first + i]});
        text_add(&encoded, str("\x12rest"));

        Str rest = text_str(&encoded);
        List ids = arguments_take(&arguments, &run, &rest);
        assert_true(str_is(rest, "\x12rest"));
        assert_int_equal(ids.count, count);
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(pool_str(&pool, ids.items[i]).size, sizes[first + i]);
    }
    text_close(&encoded);
    arguments_close(&arguments);
    run_close(&run);
    pool_close(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_that_drift_apart_read_as_they_were_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
