#include "bzwhy/read/events.h"

#include "bzwhy/base/files.h"
#include "bzwhy/model/build_fields.h"
#include "support/support.h"

#define SAMPLE TEST_DATA "/evidence/copt/after/"

static Text load(const char *path) {
    Text bytes = {0};
    Error error;
    assert_ok(files_read(path, 1 << 20, &bytes, &error), &error);
    return bytes;
}

static bool read_bytes(Str bytes, Build *build, Error *error) {
    Stream *stream = stream_open_bytes(bytes);
    bool ok = events_read(stream, build, error);
    stream_close(stream);
    return ok;
}

static const Option *find(const Build *build, const char *text) {
    vec_each (option, &build->options)
        if (strcmp(option->text, text) == 0)
            return option;
    support_fail(text, __FILE__, __LINE__);
}

static void check_sample(const char *path) {
    Text bytes = load(path);
    Build build = {0};
    Error error;
    assert_true(events_detect(text_str(&bytes)));
    assert_ok(read_bytes(text_str(&bytes), &build, &error), &error);
    assert_string_equal(build.bazel_version, "7.7.1");
    assert_string_equal(build.user, "dev");
    assert_true(number_is(build.exit_code, 0));
    assert_true(number_is(build.spawns_run, 13));
    assert_true(number_is(build.analysis_millis, 283));
    assert_string_equal(build.analysis_discarded, "Build option --copt has changed");
    assert_string_equal(build_field_get(&build, build_field_find("inherited_env"), &build.arena),
                        "PATH=/usr/bin:/bin\n");
    assert_contains(build.output_base, "/_bazel_dev/15fe7234");
    assert_string_equal(find(&build, "--copt=-march=ivybridge")->source, "command line");
    assert_string_equal(find(&build, "--jobs=2")->source, "/home/dev/ws/rc/common.rc");
    assert_string_equal(find(&build, "--jobs=2")->section, "build");
    // The rc file has it under its older name.
    assert_string_equal(find(&build, "--repository_disable_download")->section, "common");
    build_close(&build);
    text_close(&bytes);
}

TEST(binary_and_json_give_the_same_facts) {
    check_sample(SAMPLE "bep.bin");
    check_sample(SAMPLE "bep.json");
}

static void check_prefixes(const char *path) {
    Text bytes = load(path);
    size_t with_options = 0;
    for (size_t size = 0; size < bytes.size; size += 211) {
        Build build = {0};
        Error error;
        assert_ok(read_bytes((Str){bytes.data, size}, &build, &error), &error);
        assert_int_equal(build.options.count, build.options.known ? 13 : 0);
        with_options += build.options.known;
        build_close(&build);
    }
    assert_true(with_options > 0);
    text_close(&bytes);
}

TEST(a_file_being_written_gives_all_options_or_none) {
    check_prefixes(SAMPLE "bep.bin");
    check_prefixes(SAMPLE "bep.json");
}

#define HIDDEN(name, value) "{\"optionName\":\"" name "\",\"optionValue\":\"" value "\"},"
#define WORD(value) HIDDEN("default_override", "0:" value)

TEST(options_are_traced_through_configs_and_only_useful_variables_are_kept) {
    // clang-format off
    const char *json =
        "{\"id\":{\"started\":{}},\"started\":{\"command\":\"run\"}}\r\n"
        "{\"id\":{\"optionsParsed\":{}},\"optionsParsed\":{\"explicitCmdLine\":[\"--config=a\"],"
        "\"cmdLine\":[\"--copt=-g\",\"--copt=-g\",\"--action_env=FLAVOR\",\"--config=a\","
        "\"--compilation_mode=opt\",\"--config=b\",\"--define=x=hunter2hunter2\"]}}\r\n"
        "{\"id\":{\"structuredCommandLine\":{}},\"structuredCommandLine\":{\"commandLineLabel\":"
        "\"original\",\"sections\":[{\"sectionLabel\":\"command options\",\"optionList\":"
        "{\"option\":[" HIDDEN("rc_source", "/w/.bazelrc")
        WORD("run=--copt=-g") WORD("run=--action_env=FLAVOR") WORD("test=--//flags:unused=1")
        WORD("build=--copt") WORD("build=-g") WORD("build:a=-c") WORD("build:a=opt")
        WORD("build:a=--config=b") WORD("run:b=--define=x=hunter2hunter2")
        WORD("build:b=--//flags:fast=1")
        HIDDEN("client_env", "FLAVOR=blue") HIDDEN("client_env", "A_TOKEN=hunter2hunter2")
        HIDDEN("client_env", "B_TOKEN=swordfish99") HIDDEN("client_env", "EDITOR=vi")
        "{}]}}]}}\r\n";
    // clang-format on
    Build build = {0};
    Error error;
    assert_ok(read_bytes(str(json), &build, &error), &error);
    const char *sections[] = {"build",   "run",     "run",   NULL,
                              "build:a", "build:a", "run:b", "build:b"};
    assert_int_equal(build.options.count, 8);
    for (size_t i = 0; i < 8; i++)
        if (sections[i])
            assert_string_equal(build.options.items[i].section, sections[i]);
    assert_string_equal(vec_last(&build.options)->name, "//flags:fast");
    assert_string_equal(build_field_get(&build, build_field_find("inherited_env"), &build.arena),
                        "FLAVOR=blue\nA_TOKEN=hunter2hunter2\n");
    assert_string_equal(build.command_line, "run --config=a");
    build_close(&build);
}

TEST(a_corrupt_event_is_located_and_not_quoted) {
    Build build = {0};
    Error error;
    assert_false(
        read_bytes(str("{\"id\":{\"started\":{}}}\n{\"started\":hunter2}\n"), &build, &error));
    assert_contains(error.message, "at byte 22");
    assert_null(strstr(error.message, "hunter2"));
    build_close(&build);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_and_json_give_the_same_facts),
        cmocka_unit_test(a_file_being_written_gives_all_options_or_none),
        cmocka_unit_test(options_are_traced_through_configs_and_only_useful_variables_are_kept),
        cmocka_unit_test(a_corrupt_event_is_located_and_not_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
