#include "bzwhy/cause/explain.h"

#include "bzwhy/base/utf8.h"
#include "bzwhy/viewer/viewer.h"
#include "support/builder.h"
#include "support/support.h"

static Story story;

static const char *tell_only_cause(CauseKind kind) {
    const Report *report = story_explain(&story);
    assert_int_equal(report->causes.count, 1);
    assert_string_equal(cause_kind_name(report->causes.items[0].diagnosis->kind),
                        cause_kind_name(kind));
    return story_tell(&story, 0);
}

static void change_flags(const char *before, const char *after) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add_compile(&story, run, "a", run ? after : before, "1", "1");
        story_add_compile(&story, run, "b", run ? after : before, "1", "1");
    }
}

static const char *tell_flags(const char *before, const char *after) {
    change_flags(before, after);
    return tell_only_cause(CAUSE_FLAG);
}

static void assert_fits_one_screen(void) {
    Text text = {0};
    view_text(&story.report, &(ViewOptions){0}, &text);
    size_t lines = 0;
    for (Str rest = text_str(&text); rest.size; lines++)
        assert_true(utf8_width(str_cut(&rest, '\n')) <= 160);
    assert_true(lines <= 60);
    text_close(&text);
}

TEST(a_repeated_flag_is_not_called_added) {
    const char *told = tell_flags("-O2|-g", "-O2|-g|-O2");
    assert_contains(told, "Compiler flag repeated: -O2");
    assert_null(strstr(told, "build --copt"));
    story_close(&story);
}

TEST(reordered_flags_are_named) {
    assert_contains(tell_flags("-g|-DA|-DB", "-g|-DB|-DA"), "reordered: -DB now comes before -DA");
    story_close(&story);
}

TEST(a_new_value_is_one_change) {
    const char *told = tell_flags("-march=a|-g", "-march=b|-g");
    assert_contains(told, "changed: -march=a → -march=b");
    story_close(&story);
}

TEST(rc_lines_keep_a_flag_one_word_and_an_option_two) {
    change_flags("-g|-O3|-DA=\"it's #1\"|-include|a.h", "-g");
    story.runs[0].build.command = "build";
    story.runs[1].build.command = "run";
    const char *told = tell_only_cause(CAUSE_FLAG);
    assert_contains(told, "\nbuild --copt='-DA=\"it\\'s #1\"'\n");
    assert_contains(told, "\nbuild --copt=-include --copt=a.h\n");
    story_close(&story);
}

TEST(a_secret_flag_is_masked_and_gets_no_rc_line) {
    const char *told = tell_flags("-DAPI_TOKEN=first", "-DAPI_TOKEN=second");
    assert_contains(told, "-DAPI_TOKEN=<secret 1> → -DAPI_TOKEN=<secret 2>");
    assert_null(strstr(told, "build --copt"));
    story_close(&story);
}

TEST(a_flag_that_an_up_to_date_compile_lacks_is_no_copt) {
    story_init(&story, 2);
    story_add_compile(&story, 0, "untouched", "-g", "1", "1");
    for (size_t run = 0; run < 2; run++) {
        story_add_compile(&story, run, "a", run ? "-DX" : "-g", "1", run ? "2" : "1");
        story_add_compile(&story, run, "b", run ? "-DX" : "-g", "1", "1");
        story_add(&story, run,
                  (SpawnText){.outputs = BIN "app=1",
                              .inputs = run ? BIN "a.o=2|" BIN "untouched.o=1"
                                            : BIN "a.o=1|" BIN "untouched.o=1"});
    }
    assert_contains(tell_only_cause(CAUSE_FLAG), "Only some targets");
    story_close(&story);
}

TEST(a_long_script_shows_only_its_changed_words) {
    story_init(&story, 2);
    story_add(&story, 0,
              (SpawnText){.label = "//gen",
                          .args = "sh|-c|set -e; gen --level 1 in > out; true",
                          .outputs = "o=1"});
    story_add(&story, 1,
              (SpawnText){.label = "//gen",
                          .args = "sh|-c|set -e; gen --level 2 in > out; false",
                          .outputs = "o=1"});
    assert_contains(tell_only_cause(CAUSE_FLAG), "Command changed: //gen");
    assert_string_equal(story.report.causes.items[0].changes.items[0].after, "2 … false");
    story_close(&story);
}

TEST(a_cross_toolchain_is_one_cause) {
    story_init(&story, 2);
    story_add_compile(&story, 0, "a", "-m64", "1", "1");
    story_add(&story, 0, (SpawnText){.label = "//gen", .outputs = BIN "gen.h=1"});
    story_add(&story, 1,
              (SpawnText){.label = "//a",
                          .mnemonic = "CppCompile",
                          .args = "arm/bin/gcc|-mcpu=cortex-a53|--sysroot|arm/"
                                  "root|-c|a.c|-o|bazel-out/arm-fastbuild/bin/a.o",
                          .inputs = "a.c=1|common.h=1|arm/bin/gcc=5",
                          .outputs = "bazel-out/arm-fastbuild/bin/a.o=2"});
    story_add(&story, 1,
              (SpawnText){.label = "//gen", .outputs = "bazel-out/arm-fastbuild/bin/gen.h=1"});
    const char *told = tell_only_cause(CAUSE_TOOLCHAIN);
    assert_contains(told, "Compiler changed: /usr/bin/gcc → arm/bin/gcc");
    assert_contains(told, "from k8-fastbuild to arm-fastbuild");
    story_close(&story);
}

TEST(a_pull_is_one_entry_with_its_costliest_file_first) {
    story_init(&story, 2);
    for (int i = 0; i < 3000; i++)
        for (size_t run = 0; run < 2; run++)
            story_add(&story, run,
                      (SpawnText){.inputs = arena_printf(&story.arena, "src/dir%d/sub/file%d.c=%zu",
                                                         i % 30, i, run + 1),
                                  .outputs = arena_printf(&story.arena, BIN "%d.o=%zu", i, run + 1),
                                  .millis = i == 2917 ? 600000 : 1000});
    const char *told = tell_only_cause(CAUSE_SOURCE);
    assert_contains(told, "Sources edited: 3,000 files in src/");
    assert_contains(told, "By directory: src/dir7/ (100 files, 11m 39s)");
    assert_string_equal(story.report.causes.items[0].shares.items[0].name,
                        "src/dir7/sub/file2917.c");
    assert_fits_one_screen();
    story_close(&story);
}

TEST(overlapping_causes_say_what_each_alone_would_save) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add_compile(&story, run, "a", run ? "-O3" : "-O2", run ? "2" : "1", "1")->millis =
            9000;
        story_add_compile(&story, run, "b", run ? "-O3" : "-O2", "1", "1");
    }
    const Report *report = story_explain(&story);
    assert_int_equal(report->causes.items[0].diagnosis->cost.sole.millis, 1000);
    assert_contains(story_tell(&story, 0),
                    "overlaps with cause 2: removing it alone would save only 1.0s");
    assert_contains(story_tell(&story, 1), "would save nothing");
    story_close(&story);
}

TEST(a_change_passes_through_a_cache_hit_at_no_cost) {
    story_init(&story, 2);
    story_add(&story, 0, (SpawnText){.inputs = "in=1", .outputs = BIN "middle=1"});
    story_add(&story, 0, (SpawnText){.inputs = BIN "middle=1", .outputs = BIN "end=1"});
    story_add(&story, 1,
              (SpawnText){.inputs = "in=2", .outputs = BIN "middle=2", .cache_hit = true});
    story_add(&story, 1, (SpawnText){.inputs = BIN "middle=2", .outputs = BIN "end=2"});
    assert_contains(tell_only_cause(CAUSE_SOURCE), "Source edited: in");
    assert_int_equal(story.report.causes.items[0].diagnosis->cost.total.spawns, 1);
    story_close(&story);
}

TEST(a_file_that_bazel_wrote_itself_is_generated) {
    story_init(&story, 2);
    story_add(&story, 0, (SpawnText){.inputs = BIN "config.h=1", .outputs = BIN "copy.h=1"});
    story_add(&story, 1, (SpawnText){.inputs = BIN "config.h=2", .outputs = BIN "copy.h=2"});
    assert_contains(tell_only_cause(CAUSE_GENERATED), "Generated input changed: config.h");
    story_close(&story);
}

TEST(a_change_that_an_older_build_did_not_rerun_for_is_discounted) {
    story_init(&story, 3);
    story_add_compile(&story, 0, "a", "-O2", "1", "1");
    story_add_compile(&story, 1, "b", "-O2", "2", "1");
    story_add_compile(&story, 2, "a", "-O3", "2", "2");
    tell_only_cause(CAUSE_FLAG);
    story_close(&story);
}

TEST(a_variable_that_an_older_build_did_not_rerun_for_is_discounted) {
    story_init(&story, 3);
    story_add(&story, 0,
              (SpawnText){.mnemonic = "CppLink", .inputs = "in=1", .outputs = BIN "link=1"});
    story_add(&story, 1, (SpawnText){.env = "A=1", .outputs = BIN "other=1"});
    story_add(&story, 2,
              (SpawnText){
                  .mnemonic = "CppLink", .env = "A=1", .inputs = "in=2", .outputs = BIN "link=2"});
    tell_only_cause(CAUSE_SOURCE);
    story_close(&story);
}

TEST(spawns_without_a_baseline_point_at_an_edit_that_they_read) {
    story_init(&story, 2);
    story_add_compile(&story, 0, "a", "-O2", "1", "1");
    story_add_compile(&story, 1, "b", "-O2", "2", "1");
    assert_contains(tell_only_cause(CAUSE_NO_BASELINE), "common.h was edited");
    story_close(&story);
}

TEST(spawns_that_read_each_other_still_get_a_cause) {
    story_init(&story, 2);
    story_add(&story, 0, (SpawnText){.inputs = BIN "b=1", .outputs = BIN "a=1"});
    story_add(&story, 0, (SpawnText){.inputs = BIN "a=1", .outputs = BIN "b=1"});
    story_add(&story, 1, (SpawnText){.inputs = BIN "b=2", .outputs = BIN "a=2"});
    story_add(&story, 1, (SpawnText){.inputs = BIN "a=2", .outputs = BIN "b=2"});
    tell_only_cause(CAUSE_INPUTS);
    story_close(&story);
}

TEST(hundreds_of_unrelated_changes_fit_one_screen) {
    story_init(&story, 2);
    for (int i = 0; i < 900; i++)
        for (size_t run = 0; run < 2; run++)
            story_add(&story, run,
                      (SpawnText){
                          .label = arena_printf(&story.arena, "//%0150d:t", i),
                          .args = arena_printf(&story.arena, "tool|--flag%d=%0200zu", i,
                                               i % 3 == 0 ? run : 0),
                          .env = arena_printf(&story.arena, "V%d=%0200zu", i, i % 3 == 1 ? run : 0),
                          .outputs = arena_printf(&story.arena, BIN "%0200d=%zu", i, run + 1)});
    assert_true(story_explain(&story)->causes.count > 10);
    assert_fits_one_screen();
    story_close(&story);
}

TEST(the_headers_of_a_new_dependency_get_a_sentence_and_no_table) {
    story_init(&story, 2);
    story_add(&story, 0, (SpawnText){.inputs = "a.c=1", .outputs = BIN "a.o=1"});
    story_add(&story, 1,
              (SpawnText){.inputs = "a.c=1|x/b.h=2|x/c.h=3|y/d.h=4|y/e.h=5|z/f.h=6",
                          .outputs = BIN "a.o=1"});
    const char *told = tell_only_cause(CAUSE_SOURCE);
    assert_contains(told, " and 2 more.\n");
    assert_null(strstr(told, "By directory"));
    assert_int_equal(story.report.causes.items[0].shares.count, 0);
    story_close(&story);
}

TEST(a_failed_test_does_not_stop_a_build) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        story_add(
            &story, run,
            (SpawnText){.label = "//t", .mnemonic = "TestRunner", .outputs = BIN "t/test.log=1"})
            ->exit_code = 1;
    assert_string_equal(story_explain(&story)->warnings.items[0].text, "1 test run failed (//t).");
    story_close(&story);
}

TEST(a_setting_is_not_listed_among_flags) {
    story_init(&story, 2);
    story_add(&story, 0, (SpawnText){.args = "tool|-a", .outputs = BIN "o=1"});
    story_add(&story, 1, (SpawnText){.args = "tool|-b", .outputs = BIN "o=1"})->remotable = false;
    assert_int_equal(story_explain(&story)->causes.count, 2);
    assert_contains(story_tell(&story, 0), ": -a -b\n");
    assert_contains(story_tell(&story, 1), "Execution tags changed");
    story_close(&story);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_flag_is_not_called_added),
        cmocka_unit_test(reordered_flags_are_named),
        cmocka_unit_test(a_new_value_is_one_change),
        cmocka_unit_test(rc_lines_keep_a_flag_one_word_and_an_option_two),
        cmocka_unit_test(a_secret_flag_is_masked_and_gets_no_rc_line),
        cmocka_unit_test(a_flag_that_an_up_to_date_compile_lacks_is_no_copt),
        cmocka_unit_test(a_long_script_shows_only_its_changed_words),
        cmocka_unit_test(a_cross_toolchain_is_one_cause),
        cmocka_unit_test(a_pull_is_one_entry_with_its_costliest_file_first),
        cmocka_unit_test(overlapping_causes_say_what_each_alone_would_save),
        cmocka_unit_test(a_change_passes_through_a_cache_hit_at_no_cost),
        cmocka_unit_test(a_file_that_bazel_wrote_itself_is_generated),
        cmocka_unit_test(a_change_that_an_older_build_did_not_rerun_for_is_discounted),
        cmocka_unit_test(a_variable_that_an_older_build_did_not_rerun_for_is_discounted),
        cmocka_unit_test(spawns_without_a_baseline_point_at_an_edit_that_they_read),
        cmocka_unit_test(spawns_that_read_each_other_still_get_a_cause),
        cmocka_unit_test(hundreds_of_unrelated_changes_fit_one_screen),
        cmocka_unit_test(the_headers_of_a_new_dependency_get_a_sentence_and_no_table),
        cmocka_unit_test(a_failed_test_does_not_stop_a_build),
        cmocka_unit_test(a_setting_is_not_listed_among_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
