#include "bzwhy/bazel/build_file.h"
#include "support/support.h"

static bool same_words(const char *a, const char *b) {
    Arena arena = {0};
    bool same = build_file_words(str(a), &arena).hash == build_file_words(str(b), &arena).hash;
    arena_close(&arena);
    return same;
}

TEST(only_comments_and_blank_lines_are_free) {
    assert_true(same_words("a(x = \"1\")\nb()\n", "# It's\n\na(x = \"1\")  # \"so\"\r\n\nb()"));
    assert_false(same_words("a(x = \"# 1\")", "a(x = \"# 2\")"));
    assert_false(same_words("x = \"\"\"\n\n\"\"\"", "x = \"\"\"\n\"\"\""));
    assert_false(same_words("x = [\"a\", 1]", "x = [\"a\", 2]"));
    assert_false(same_words("if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"));
    assert_false(same_words("a(\"1\")\n", "# a(\"1\")\n"));
}

TEST(names_are_only_those_spelled_whole) {
    Arena arena = {0};
    BuildFileWords words = build_file_words(
        str("a(name = \"one\")\nb(name = \"t%d\" % i, srcs = [\"x\"])\nc(name = n + \"_test\")\n"
            "d(\n    name = 'two',\n)\n"),
        &arena);
    assert_int_equal(words.names.count, 2);
    assert_string_equal(words.names.items[0], "one");
    assert_string_equal(words.names.items[1], "two");
    arena_close(&arena);
}

TEST(references_resolve_within_the_workspace) {
    Arena arena = {0};
    assert_string_equal(build_file_reference("//a/b:c", str("p"), &arena), "a/b");
    assert_string_equal(build_file_reference("@//:c.bzl", str("p"), &arena), "c.bzl");
    assert_string_equal(build_file_reference(":d/c.bzl", str("p"), &arena), "p/d/c.bzl");
    assert_null(build_file_reference("@other//a:c.bzl", str("p"), &arena));
    assert_null(build_file_reference(":c", str("p"), &arena));
    arena_close(&arena);
}

TEST(globs_match_by_segment) {
    assert_true(build_file_glob_matches("*.c", "a.c"));
    assert_false(build_file_glob_matches("*.c", "d/a.c"));
    assert_true(build_file_glob_matches("**/*.c", "a.c"));
    assert_true(build_file_glob_matches("d/**/*.c", "d/e/f/a.c"));
    assert_true(build_file_glob_matches("**/test/**/*.c", "test/a.c"));
    assert_true(build_file_glob_matches("d/**", "d/e/a"));
    assert_false(build_file_glob_matches("d/**/*.c", "e/a.c"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_comments_and_blank_lines_are_free),
        cmocka_unit_test(names_are_only_those_spelled_whole),
        cmocka_unit_test(references_resolve_within_the_workspace),
        cmocka_unit_test(globs_match_by_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
