#include "bzwhy/rules/spawn.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "support/builder.h"
#include "support/support.h"

TEST(paths_split_in_both_repository_layouts) {
    assert_true(str_is(path_configuration(str("bazel-out/k8-opt/bin/a-b/bin/c")), "k8-opt"));
    assert_true(str_is(path_configuration(str("bazel-out/zlib/k8-opt/bin/z.a")), "k8-opt"));
    assert_true(str_is(path_configuration(str("bazel-out/stable-status.txt")), ""));
    assert_true(str_is(path_short(str("bazel-out/zlib/k8-opt/bin/lib/z.a")), "lib/z.a"));
    assert_true(str_is(path_repository(str(BIN "external/zlib/z.a")), "zlib"));
}

static bool matches(Story *story, const Spawn *spawn, const char *pattern) {
    SpawnFilter filter = spawn_filter_parse(pattern, &story->arena);
    return spawn_matches(story->runs, spawn, &filter);
}

TEST(patterns_match_with_and_without_a_logged_label) {
    const char *matching[] = {"//app/util",
                              "//app/util:all",
                              "//app/...",
                              "//...",
                              "@@//app/util:util",
                              "a.o",
                              "bazel-bin/app/util/_objs/util/a.o",
                              "app/util/a.c",
                              "*.o"};
    const char *others[] = {"//app", "//app:all", "//ap/...", "@zlib//...", ".o", "util"};
    Story story;
    story_init(&story, 1);
    Spawn *spawn = story_add(&story, 0,
                             (SpawnText){.label = "@//app/util:util",
                                         .mnemonic = "CppCompile",
                                         .args = "cc|-c|app/util/a.c",
                                         .outputs = BIN "app/util/_objs/util/a.o=1"});
    for (int pass = 0; pass < 2; pass++, spawn->label = 0) {
        for (size_t i = 0; i < COUNT_OF(matching); i++)
            assert_true(matches(&story, spawn, matching[i]));
        for (size_t i = 0; i < COUNT_OF(others); i++)
            assert_false(matches(&story, spawn, others[i]));
    }
    story_close(&story);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_split_in_both_repository_layouts),
        cmocka_unit_test(patterns_match_with_and_without_a_logged_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
