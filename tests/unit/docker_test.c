#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "docker/container.h"
#include "docker/state.h"
#include "docker/tar.h"
#include "support/support.h"

static DockerRun parse(const char *line, Arena *arena) {
    Strings words = support_words(line, arena);
    return docker_run_parse(words.items, words.count);
}

TEST(the_image_is_found_among_dockers_options) {
    static const char *const lines[] = {
        "image",
        "--rm -it image bash -c x",
        "-itv a:b -eA=1 -e B image --entrypoint other",
        "--name image2 --network=none --init --sig-proxy=false -dp 80:80 image",
        "--gpus all -w /src -- image",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        DockerRun run = parse(lines[i], &arena);
        assert_string_equal(run.image, "image");
        assert_null(run.entrypoint);
    }
    assert_string_equal(parse("--entrypoint sh image", &arena).entrypoint, "sh");
    assert_string_equal(parse("--entrypoint= image", &arena).entrypoint, "");
    assert_null(parse("--rm --name", &arena).image);
    arena_close(&arena);
}

TEST(detaching_is_seen_in_every_spelling) {
    Arena arena = {0};
    assert_true(parse("-d image", &arena).detaches);
    assert_true(parse("-itdv a:b image", &arena).detaches);
    assert_true(parse("--detach image", &arena).detaches);
    assert_false(parse("--detach=false image", &arena).detaches);
    assert_false(parse("-v/d --detach-keys x image -d", &arena).detaches);
    arena_close(&arena);
}

TEST(options_survive_a_label) {
    static const DockerOptions all[] = {{0},
                                        {.prefix = "team/gcc-12"},
                                        {.no_cache = true},
                                        {.prefix = "a", .may_invalidate = true}};
    Arena arena = {0};
    DockerOptions decoded;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        assert_true(state_decode_options(state_encode_options(&all[i], &arena), &decoded));
        assert_string_equal(decoded.prefix ? decoded.prefix : "",
                            all[i].prefix ? all[i].prefix : "");
        assert_int_equal(decoded.no_cache, all[i].no_cache);
        assert_int_equal(decoded.may_invalidate, all[i].may_invalidate);
    }
    assert_false(state_decode_options("prefix:../a", &decoded));
    assert_false(state_decode_options("", &decoded));
    arena_close(&arena);
}

TEST(a_workspace_stays_within_what_is_mounted) {
    Arena arena = {0};
    Error error;
    assert_ok(files_make_directories(support_path("mounted/sub"), &error), &error);
    assert_int_equal(symlink("/etc", support_path("mounted/link")), 0);
    char *root = realpath(support_path("mounted"), NULL);
    Container container = {.json = json_pack("{s[{ssssss}{ssssss}]}", "Mounts", "Type", "bind",
                                             "Source", root, "Destination", "/src", "Type",
                                             "volume", "Source", root, "Destination", "/src/v")};
    assert_string_equal(container_project(&container, "/src", &arena), root);
    assert_string_equal(container_project(&container, "/src/sub", &arena),
                        arena_printf(&arena, "%s/sub", root));
    static const char *const outside[] = {"/src/..", "/src/link", "/srcs", "/src/v", "/etc", NULL};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_true(
            str_starts(str(container_project(&container, outside[i], &arena)), "container:"));
    container_close(&container);
    free(root);
    arena_close(&arena);
}

static bool unpack_by_bytes(const Text *tar, const char *destination) {
    Unpacker unpacker = {.destination = support_path(destination)};
    Error error;
    bool ok = true;
    for (size_t i = 0; ok && i < tar->size; i++)
        ok = unpacker_write(&unpacker, (Str){tar->data + i, 1}, &error);
    unpacker_close(&unpacker);
    return ok;
}

TEST(an_archive_writes_only_plain_files_under_its_destination) {
    Text tar = {0}, contents = {0};
    Error error;
    tar_add(&tar, TAR_DIRECTORY, "top/", str(""));
    tar_add(&tar, TAR_SYMLINK, "top/link", str(".."));
    tar_add(&tar, 'x', "ignored", str("21 path=top/extended\n"));
    tar_add(&tar, TAR_FILE, "top/short", str("contents"));
    assert_true(unpack_by_bytes(&tar, "copy"));
    assert_ok(files_read(support_path("copy/extended"), 100, &contents, &error), &error);
    assert_string_equal(contents.data, "contents");
    assert_int_equal(lstat(support_path("copy/link"), &(struct stat){0}), -1);

    tar_add(&tar, TAR_FILE, "top/../escaped", str("contents"));
    assert_false(unpack_by_bytes(&tar, "second"));
    assert_int_equal(access(support_path("escaped"), F_OK), -1);
    text_close(&tar);
    text_close(&contents);
}

TEST(operands_name_a_container_only_in_dockers_form) {
    assert_true(docker_is_operand("tf_build-1.x:/tmp/a.log"));
    static const char *const others[] = {"a.log", "./a:/b", ":/b", "a:b", "https://host/log"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(docker_is_operand(others[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_image_is_found_among_dockers_options),
        cmocka_unit_test(detaching_is_seen_in_every_spelling),
        cmocka_unit_test(options_survive_a_label),
        cmocka_unit_test(a_workspace_stays_within_what_is_mounted),
        cmocka_unit_test(an_archive_writes_only_plain_files_under_its_destination),
        cmocka_unit_test(operands_name_a_container_only_in_dockers_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
