// Where several things differ at once, each that cost something is named, and no other.
#include "support/builder.h"
#include "support/support.h"

static Story story;

static Spawn *add_test(size_t run, const char *env, const char *script) {
    return story_add(&story, run,
                     (SpawnText){.label = "//t",
                                 .mnemonic = "TestRunner",
                                 .args = "test-setup.sh|t",
                                 .env = env,
                                 .inputs = arena_printf(&story.arena, "t.sh=%s", script),
                                 .outputs = "bazel-out/k8-fastbuild/testlogs/t/test.log=1"});
}

static void expect_only(const char *words) {
    const Report *report = story.explained ? &story.report : story_explain(&story);
    assert_int_equal(report->causes.count, 1);
    assert_contains(story_tell(&story, 0), words);
}

TEST(a_timeout_runs_no_test_again) {
    story_init(&story, 2);
    add_test(0, "A=1", "1")->timeout_millis = 60000;
    story_record(&story, 0, "test", "");
    add_test(1, "A=1", "2")->timeout_millis = 77000;
    story_record(&story, 1, "test", "--test_timeout=77");
    expect_only("Source edited: t.sh");
    story_close(&story);
}

TEST(uncached_tests_are_named_in_every_build) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        add_test(run, "A=1", "1")->cacheable = false;
        story_record(&story, run, "test", "--nocache_test_results");
    }
    expect_only("Never cached");
    story_close(&story);
}

TEST(an_option_hides_no_variable_beside_its_own) {
    story_init(&story, 2);
    add_test(0, "A=1", "1");
    story_record(&story, 0, "test", "");
    add_test(1, "A=1|LOCALE=fr|TESTBRIDGE_TEST_ONLY=Quick", "1");
    story_record(&story, 1, "test", "--test_filter=Quick");
    expect_only("LOCALE");
    expect_only("--test_filter=Quick");
    story_close(&story);
}

static void add_genrule(size_t run, const char *name, const char *env, const char *inputs) {
    story_add(&story, run,
              (SpawnText){.label = arena_printf(&story.arena, "//%s", name),
                          .mnemonic = "Genrule",
                          .args = "/bin/bash|-c|true",
                          .env = env,
                          .inputs = inputs,
                          .outputs = arena_printf(&story.arena, BIN "%s=1", name)});
}

TEST(half_of_a_cause_is_not_pinned) {
    story_init(&story, 2);
    add_genrule(0, "a", "FLAVOR=mint|NUMBER=1", "a.in=1");
    story_record(&story, 0, "build", "build:--action_env=NUMBER --action_env=FLAVOR=mint");
    add_genrule(1, "a", "NUMBER=2", "a.in=1");
    story_record(&story, 1, "run", "build:--action_env=NUMBER");
    expect_only("NUMBER");
    assert_int_equal(story.report.causes.items->fix.bazelrc.count, 0);
    story_close(&story);
}

TEST(a_target_is_not_new_for_missing_from_an_incremental_log) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        add_genrule(run, "a", run ? "A=2" : "A=1", BIN "lib/_objs/lib/up_to_date.o=1");
        add_genrule(run, "b", run ? "A=2" : "A=1", "b.in=1");
    }
    add_genrule(1, "c", "A=2", "c.in=1");
    assert_int_equal(story_explain(&story)->causes.count, 2);
    assert_contains(story_tell(&story, 1), "Nothing earlier to compare with");
    story_close(&story);
}

TEST(a_link_that_was_spared_is_not_new) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add_compile(&story, run, "a", run ? "-DX" : "-s", "1", "1");
        story_add_compile(&story, run, "b", run ? "-DX" : "-s", "1", "1");
    }
    story_add(&story, 1, (SpawnText){.label = "//a", .mnemonic = "CppLink", .outputs = BIN "a=1"});
    assert_int_equal(story_explain(&story)->causes.count, 2);
    assert_contains(story_tell(&story, 1), "Nothing earlier to compare with");
    story_close(&story);
}

TEST(a_transitions_copy_is_no_baseline_for_its_original) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        story_add(&story, run,
                  (SpawnText){.label = "//a",
                              .args = "/bin/bash|-c|true",
                              .env = run ? "A=2" : "A=1",
                              .outputs = "bazel-out/k8-fastbuild-ST-3cd27bb80351/bin/a=1"});
    add_genrule(1, "a", "A=2", NULL);
    assert_int_equal(story_explain(&story)->causes.count, 2);
    assert_contains(story_tell(&story, 1), "Nothing earlier to compare with");
    story_close(&story);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timeout_runs_no_test_again),
        cmocka_unit_test(uncached_tests_are_named_in_every_build),
        cmocka_unit_test(an_option_hides_no_variable_beside_its_own),
        cmocka_unit_test(half_of_a_cause_is_not_pinned),
        cmocka_unit_test(a_target_is_not_new_for_missing_from_an_incremental_log),
        cmocka_unit_test(a_link_that_was_spared_is_not_new),
        cmocka_unit_test(a_transitions_copy_is_no_baseline_for_its_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
