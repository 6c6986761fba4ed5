#include "bzwhy/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "support/support.h"

static int mode_of(const char *name) {
    struct stat status;
    assert_int_equal(stat(support_path(name), &status), 0);
    return (int)(status.st_mode & 0777);
}

TEST(what_is_written_is_private_and_reads_back_within_a_limit) {
    Error error;
    Text text = {0};
    assert_ok(files_make_directories(support_path("a/b"), &error), &error);
    assert_ok(files_replace(support_path("a/b/file"), str("contents"), &error), &error);
    assert_int_equal(mode_of("a"), 0700);
    assert_int_equal(mode_of("a/b/file"), 0600);
    assert_ok(files_read(support_path("a/b/file"), 8, &text, &error), &error);
    assert_string_equal(text.data, "contents");
    assert_false(files_read(support_path("a/b/file"), 7, &text, &error));
    assert_contains(error.message, "larger than the limit of 7 B");
    text_close(&text);
}

TEST(removing_a_tree_spares_what_its_links_point_to) {
    Error error;
    assert_ok(files_make_directories(support_path("kept"), &error), &error);
    assert_ok(files_make_directories(support_path("doomed"), &error), &error);
    support_write("kept/file", str("x"));
    assert_int_equal(symlink(support_path("kept"), support_path("doomed/link")), 0);
    assert_ok(files_remove_tree(support_path("doomed"), &error), &error);
    assert_int_equal(access(support_path("doomed"), F_OK), -1);
    assert_int_equal(access(support_path("kept/file"), F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_private_and_reads_back_within_a_limit),
        cmocka_unit_test(removing_a_tree_spares_what_its_links_point_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
