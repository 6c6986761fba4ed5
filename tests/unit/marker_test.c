// Markers, and the files that declare repositories.
#include "bzwhy/bazel/marker.h"

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/pins.h"
#include "bzwhy/bazel/repository_name.h"
#include "support/support.h"

#define HASH "e39be231697a21be1fafbc5cf04abeca\n"

static Arena arena;

static Marker parse(const char *text) {
    Marker marker;
    assert_true(marker_parse(str(text), &marker, &arena));
    return marker;
}

static const char *describe(const char *text) {
    Marker marker = parse(text);
    Text inputs = {0};
    vec_each (input, &marker.inputs)
        text_printf(&inputs, "%s %s=%s|", trigger_name(input->kind), input->name,
                    input->value ? input->value : "(unset)");
    return text_finish(&inputs, &arena);
}

TEST(each_version_spells_inputs_its_own_way) {
    assert_string_equal(describe(HASH "ENV:EMPTY \nENV:ODD a\\sb\\\\c\\nd\\sÃ©\nENV:UNSET \\0\n"),
                        "variable EMPTY=|variable ODD=a b\\c\nd é|variable UNSET=(unset)|");
    assert_string_equal(describe(HASH "FILE://a:b.lock 1\nFILE://:c 2\nFILE:@t//cpp:B.tpl 3\n"),
                        "file a/b.lock=1|file c=2|file @t//cpp/B.tpl=3|");
    assert_string_equal(describe(HASH "FILE:@@//no\\sfile ENOENT\nFILE:/etc/a 1\nDIRTREE:@@// 2\n"
                                      "REPO_MAPPING:rules+,zlib zlib+\n"),
                        "file no file=ENOENT|file /etc/a=1|directory .=2|mapping zlib=zlib+|");
}

TEST(other_lines_count_as_the_rule_in_any_order) {
    uint64_t rule = parse(HASH "STARLARK_SEMANTICS 0\nENV:A 1\nARCH: x86_64\n").rule;
    assert_true(rule == parse(HASH "ARCH: x86_64\nENV:A 2\nSTARLARK_SEMANTICS 0\n").rule);
    assert_true(rule != parse(HASH "ARCH: x86_64\nSTARLARK_SEMANTICS 1\n").rule);
    assert_false(marker_parse(str("ENV:A 1\n"), &(Marker){0}, &arena));
    assert_false(marker_parse(str(""), &(Marker){0}, &arena));
}

static const char *parts_of(const char *canonical) {
    RepositoryName name = repository_name_parse(str(canonical));
    return arena_printf(&arena, "%.*s|%.*s|%.*s|%.*s", STR_ARG(name.name), STR_ARG(name.module),
                        STR_ARG(name.version), STR_ARG(name.extension));
}

TEST(canonical_names_have_parts) {
    assert_string_equal(parts_of("zlib"), "zlib|||");
    assert_string_equal(parts_of("zlib+"), "zlib|zlib||");
    assert_string_equal(parts_of("zlib~1.3"), "zlib|zlib|1.3|");
    assert_string_equal(parts_of("rules_go~0.41.0~go_sdk~sdk"), "sdk|rules_go|0.41.0|go_sdk");
    assert_string_equal(parts_of("rules_python++pip+pypi_six"), "pypi_six|rules_python||pip");
    assert_string_equal(parts_of("bazel_tools+xcode+local"), "local|bazel_tools||xcode");
    assert_string_equal(parts_of("_main~deps~zip"), "zip|||deps");
    assert_string_equal(parts_of("+deps+zip"), "zip|||deps");
}

static Declarations write_workspace(void) {
    Error error;
    assert_ok(files_make_directories(support_path("external/rules+/py"), &error), &error);
    support_write("MODULE.bazel",
                  str("\xef\xbb\xbf# bazel_dep(name = 'no', version = '1')\r\n"
                      "bazel_dep(\r\n    version = \"1.0\",  # it's\r\n    name = 'rules',\r\n)\r\n"
                      "single_version_override(module_name = 'zlib', version = '1.3', "
                      "patches = ['//:z.patch'])\n"
                      "pip = use_extension('@rules//py:pip.bzl', 'pip')\n"
                      "pip.parse(lock = '//:requirements.txt')\n"
                      "go = use_extension('//:go.bzl', 'go')\ngo.from_file(go_mod = ':go.mod')\n"));
    support_write("external/rules+/py/pip.bzl",
                  str("\"\"\"//:go.mod\"\"\"\nload(':wheel.bzl', 'w')"));
    support_write("external/rules+/py/wheel.bzl", str("load(':pip.bzl', 'p')\nV = 'PIP_INDEX'"));
    support_write("go.bzl", str(""));
    support_write("z.patch", str(""));
    support_write("requirements.txt",
                  str("# a==1\nTyping-Extensions[x] == 4.1 \\\r\n    --hash=sha256:1\nb>=2\n"));
    support_write("go.mod", str("module a.b/c\ngo 1.21\nrequire (\n\t// old.io/a v1.0.0\n"
                                "\tgithub.com/pkg/errors v0.9.1 // indirect\n)\n"
                                "exclude x.io/y v1.0.0\n"));
    return (Declarations){.workspace = support_path(""), .output_base = support_path("")};
}

static const char *names_of(DeclaringFiles files) {
    Text names = {0};
    vec_each (file, &files)
        text_printf(&names, "%s ", (*file)->name);
    return text_finish(&names, &arena);
}

TEST(a_repository_comes_only_from_its_own_statements) {
    Declarations declarations = write_workspace();
    assert_string_equal(names_of(declarations_of(&declarations, "rules++pip+pypi_six")),
                        "MODULE.bazel @rules+//py/pip.bzl requirements.txt @rules+//py/wheel.bzl ");
    assert_string_equal(names_of(declarations_of(&declarations, "+go+com_a")),
                        "MODULE.bazel go.bzl go.mod ");
    assert_string_equal(names_of(declarations_of(&declarations, "zlib+")), "MODULE.bazel z.patch ");
    declarations_close(&declarations);
}

TEST(pins_name_their_repositories) {
    static const char *const expected[][3] = {
        {"rules+", "1.0", "rules++pip+rules"},
        {"zlib~1.3", "1.3", "zlib2+"},
        {"rules++pip+pypi_311_typing_extensions_py3_none_any_04e5", "4.1", "pypi_extensions"},
        {"gazelle++go_deps+com_github_pkg_errors", "v0.9.1", "com_github_pkg_errors_v2"},
    };
    Declarations declarations = write_workspace();
    DeclaringFiles files = declarations_of_root(&declarations);
    Pins pins = {0};
    vec_each (file, &files)
        pins_add(*file, &pins, &arena);
    assert_int_equal(pins.count, 4);
    for (size_t i = 0; i < pins.count; i++) {
        assert_true(pin_names_repository(&pins.items[i], expected[i][0]));
        assert_string_equal(pins.items[i].version, expected[i][1]);
        assert_false(pin_names_repository(&pins.items[i], expected[i][2]));
    }
    declarations_close(&declarations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_spells_inputs_its_own_way),
        cmocka_unit_test(other_lines_count_as_the_rule_in_any_order),
        cmocka_unit_test(canonical_names_have_parts),
        cmocka_unit_test(a_repository_comes_only_from_its_own_statements),
        cmocka_unit_test(pins_name_their_repositories),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close(&arena);
    return failures;
}
