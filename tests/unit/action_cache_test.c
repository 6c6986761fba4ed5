#include "bzwhy/read/action_cache.h"

#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "support/support.h"

#define OBJECT "bazel-out/k8-opt/bin/external/zlib/src/_objs/z/inflate.o"
#define ARCHIVE "bazel-out/k8-opt/bin/external/zlib/src/libz.a"

typedef struct {
    Text strings, strings_journal, entries, journal;
} Files;

static void add_fixed(Text *file, uint64_t value, int size) {
    while (size--)
        text_add_char(file, (char)(value >> 8 * size));
}

static void start_record(Text *file, int version) {
    if (!file->size) {
        add_fixed(file, 0x20071105, 8);
        add_fixed(file, version, 8);
    }
    text_add_char(file, '\xfe');
}

static void add_string(Text *file, const char *string, uint32_t id) {
    start_record(file, 1);
    add_fixed(file, strlen(string), 4);
    text_add(file, str(string));
    text_add_char(file, 1);
    add_fixed(file, id, 4);
}

// With no `command`, a deletion.
static void add_entry(Text *file, uint32_t id, char command) {
    start_record(file, 16);
    add_fixed(file, id, 4);
    text_add_char(file, (char)(command != 0));
    const char packed[] = {1, command, 1, 'f', '\xff', '\xff', '\xff', '\xff', 0x0f, 0, 0, 0};
    if (command) {
        add_fixed(file, sizeof packed, 4);
        text_add(file, (Str){packed, sizeof packed});
    }
}

static Files sample(void) {
    Files files = {0};
    add_string(&files.strings, OBJECT, 0);
    add_string(&files.strings, "bazel-out/k8-opt/bin/gone", 1);
    add_string(&files.strings_journal, ARCHIVE, 2);
    add_entry(&files.entries, 0, 'a');
    add_entry(&files.entries, 1, 'b');
    add_entry(&files.journal, 1, 0);
    add_entry(&files.journal, 2, 'c');
    add_entry(&files.journal, 0, 'd');
    return files;
}

static void save(const char *name, Text *file) {
    const char *path = support_write(name, text_str(file));
    if (!file->size)
        unlink(path);
    text_close(file);
}

static bool open_files(Files files, ActionCache *cache, Error *error) {
    save("filename_index_v16.blaze", &files.strings);
    save("filename_index_v16.journal", &files.strings_journal);
    save("action_cache_v16.blaze", &files.entries);
    save("action_journal_v16.blaze", &files.journal);
    return action_cache_open(cache, support_path("."), error);
}

static void assert_refused(Files files, const char *message) {
    ActionCache cache;
    Error error;
    assert_false(open_files(files, &cache, &error));
    assert_contains(error.message, message);
    action_cache_close(&cache);
}

TEST(journals_replace_add_and_delete) {
    ActionCache cache;
    Error error;
    assert_ok(open_files(sample(), &cache, &error), &error);
    assert_null(cache.partial);
    assert_int_equal(cache.entries.count, 2);
    assert_int_equal(cache.entries.items[0].command, 0xd);
    assert_true(str_is(cache.strings.items[cache.entries.items[1].output], ARCHIVE));
    action_cache_close(&cache);
}

TEST(paths_give_away_the_target_and_what_its_archive_reads) {
    ActionCache cache;
    Error error;
    Pool pool;
    Run run;
    assert_ok(open_files(sample(), &cache, &error), &error);
    pool_init(&pool);
    run_init(&run, &pool, "cache");
    assert_ok(action_cache_read(support_path("."), &run, &error), &error);
    const Spawn *archive = &run.spawns.items[1];
    assert_string_equal(run_text(&run, archive->label), "@zlib//src:z");
    assert_string_equal(run_text(&run, archive->mnemonic), "CppArchive");
    uint32_t input = run.sets.items[archive->inputs].files.items[0];
    assert_string_equal(run_text(&run, run.files.items[input].path), OBJECT);
    run_close(&run);
    pool_close(&pool);
    action_cache_close(&cache);
}

TEST(a_torn_journal_is_read_as_far_as_it_goes) {
    Files files = sample();
    text_truncate(&files.journal, files.journal.size - 3);
    ActionCache cache;
    Error error;
    assert_ok(open_files(files, &cache, &error), &error);
    assert_contains(cache.partial, "action_journal_v16.blaze is cut off");
    assert_int_equal(cache.entries.items[0].command, 0xa);
    action_cache_close(&cache);
}

TEST(lost_names_are_admitted) {
    Files files = sample();
    text_close(&files.strings_journal);
    ActionCache cache;
    Error error;
    assert_ok(open_files(files, &cache, &error), &error);
    assert_contains(cache.partial, "lacks the names of 1 action");
    action_cache_close(&cache);

    files = sample();
    text_close(&files.strings_journal);
    text_close(&files.strings);
    assert_refused(files, "copy the whole directory");
}

TEST(later_formats_have_a_flag_before_the_discovered_inputs) {
    static const struct {
        int format;
        Str packed;
    } cases[] = {{23, {"\1f\1\1\1\0", 6}}, {25, {"\1f\1\0\1\1\0", 7}}, {26, {"\1f\1\1\1\1\0", 7}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Files files = {0};
        add_string(&files.strings, OBJECT, 0);
        add_string(&files.strings, "a.h", 1);
        start_record(&files.entries, cases[i].format);
        add_fixed(&files.entries, 0, 4);
        text_add_char(&files.entries, 1);
        add_fixed(&files.entries, cases[i].packed.size, 4);
        text_add(&files.entries, cases[i].packed);
        ActionCache cache;
        Error error;
        assert_ok(open_files(files, &cache, &error), &error);
        assert_int_equal(cache.entries.items[0].files, 'f');
        List headers = cache.stretches.items[cache.entries.items[0].discovered.items[0]];
        assert_int_equal(headers.count, 1);
        assert_true(str_is(cache.strings.items[headers.items[0]], "a.h"));
        action_cache_close(&cache);
    }
}

TEST(unknown_formats_and_damage_are_refused) {
    Files files = sample();
    files.entries.data[15] = 19;
    assert_refused(files, "format 19 is unknown");
    files = sample();
    files.entries.data[16] = 0;
    assert_refused(files, "action_cache_v16.blaze is corrupt at byte 16");
    files = sample();
    files.strings.data[4] = 0;
    assert_refused(files, "filename_index_v16.blaze is not a file of an action cache");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(journals_replace_add_and_delete),
        cmocka_unit_test(paths_give_away_the_target_and_what_its_archive_reads),
        cmocka_unit_test(a_torn_journal_is_read_as_far_as_it_goes),
        cmocka_unit_test(lost_names_are_admitted),
        cmocka_unit_test(later_formats_have_a_flag_before_the_discovered_inputs),
        cmocka_unit_test(unknown_formats_and_damage_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
