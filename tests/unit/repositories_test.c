// Updates of dependencies, from two logs alone.
#include "bzwhy/rules/release.h"
#include "support/builder.h"
#include "support/support.h"

static Story story;

#define TEXT(...) arena_printf(&story.arena, __VA_ARGS__)

static void assert_release(const char *path, const char *package, const char *version) {
    Release release = release_of_path(str(path));
    if (!str_is(release.package, package) || !str_is(release.version, version))
        fail_msg("%s has %.*s %.*s", path, STR_ARG(release.package), STR_ARG(release.version));
}

// The titles, in any order, separated by '|'.
static void assert_causes(const char *titles) {
    const Report *report = story_explain(&story);
    Text all = {0};
    vec_each (cause, &report->causes)
        text_printf(&all, "%s\n", cause->title);
    size_t count = 0;
    for (Str rest = str(titles); rest.size; count++) {
        Str title = str_cut(&rest, '|');
        assert_contains(text_str(&all).data, TEXT("%.*s", STR_ARG(title)));
    }
    if (count != report->causes.count)
        fail_msg("the causes are:\n%s", all.data);
    text_close(&all);
    story_close(&story);
}

static void assert_no_repository_cause(void) {
    const Report *report = story_explain(&story);
    vec_each (cause, &report->causes)
        assert_int_not_equal(cause->diagnosis->kind, CAUSE_REPOSITORY);
    story_close(&story);
}

TEST(paths_spell_versions) {
    assert_release(BIN "external/maven/v1/https/repo1.maven.org/maven2/com/google/guava/guava/"
                       "31.1-jre/processed_guava-31.1-jre.jar",
                   "guava", "31.1-jre");
    assert_release("external/org_acme_a_1_0/file/v1/org/acme/a/1.0/a-1.0.jar", "a", "1.0");
    assert_release("external/maven/junit-4.13.2.jar", "junit", "4.13.2");
    assert_release("external/rules_python++pip+pypi_313_a_cp313_manylinux_2_28_x86_64_f8481ea9/"
                   "site-packages/a_b-2.0rc1.dist-info/METADATA",
                   "a_b", "2.0rc1");
    assert_release("external/rules_rust++crate+crates__proc-macro2-1.0.86/src/lib.rs",
                   "proc-macro2", "1.0.86");
    assert_release("external/raze__serde__1_0_1/src/lib.rs", "serde", "1_0_1");
    assert_release("external/abseil-cpp~20230802.0/absl/base/log.h", "abseil-cpp", "20230802.0");
    assert_release(BIN "node_modules/.aspect_rules_js/@types+a@4.1.2_b@1.0.0/node_modules/a/a.js",
                   "@types+a", "4.1.2");
    assert_release("external/rules_go~0.41.0~go_sdk~sdk/src/fmt/print.go", "", "");
    assert_release("external/pypi_311_six/site-packages/six.py", "", "");
    assert_release("third_party/zlib-1.3/zlib.h", "", "");
}

// Returns its output.
static const char *add_crate(size_t run, const char *name, const char *version, const char *needs) {
    const char *repository = TEXT("external/crates__%s-%s", name, version);
    const char *library = TEXT(BIN "%s/lib%s-%zu.rlib=%s", repository, name, run, version);
    story_add(&story, run,
              (SpawnText){.label = TEXT("@crates__%s-%s//:%s", name, version, name),
                          "Rustc",
                          TEXT("rustc|%s/lib.rs", repository),
                          "",
                          TEXT("%s/lib.rs=%s%s%s", repository, version, *needs ? "|" : "", needs),
                          library});
    return library;
}

static void add_program(size_t run, const char *source, const char *library) {
    story_add(&story, run,
              (SpawnText){.label = "//app",
                          "Rustc",
                          TEXT("rustc|--extern=a=%.*s", (int)strcspn(library, "="), library),
                          "",
                          TEXT("app/main.rs=%s|%s", source, library),
                          TEXT(BIN "app/app=%zu", run)});
}

TEST(each_crate_is_a_cause_even_if_only_another_crate_uses_it) {
    story_init(&story, 2);
    add_program(0, "1", add_crate(0, "serde", "1.0.1", add_crate(0, "syn", "2.0.0", "")));
    add_program(1, "2", add_crate(1, "serde", "1.0.2", add_crate(1, "syn", "2.0.9", "")));
    assert_causes("serde 1.0.1 → 1.0.2|syn 2.0.0 → 2.0.9|Source edited: app/main.rs");
}

TEST(a_crate_that_only_the_new_version_needs_goes_with_it) {
    story_init(&story, 2);
    add_program(0, "1", add_crate(0, "serde", "1.0.1", ""));
    add_program(1, "1", add_crate(1, "serde", "1.0.2", add_crate(1, "itoa", "1.0.0", "")));
    assert_causes("serde 1.0.1 → 1.0.2");
}

TEST(two_versions_that_different_targets_use_are_no_bump) {
    story_init(&story, 2);
    add_crate(0, "syn", "1.0.0", "");
    add_crate(1, "syn", "2.0.0", "");
    assert_no_repository_cause();
}

static void add_reader(size_t run, const char *inputs) {
    story_add(
        &story, run,
        (SpawnText){.label = "//app", "Genrule", "tool", "", inputs, TEXT(BIN "app/out=%zu", run)});
}

TEST(two_artifacts_of_one_repository_are_two_causes) {
    story_init(&story, 2);
    add_reader(0, "external/maven/org/a/1.0/a-1.0.jar=1|external/maven/org/b/3/b-3.jar=2");
    add_reader(1, "external/maven/org/a/1.1/a-1.1.jar=3|external/maven/org/b/4/b-4.jar=4");
    assert_causes("a 1.0 → 1.1 in @maven|b 3 → 4 in @maven");
}

TEST(another_artifact_is_no_bump) {
    story_init(&story, 2);
    add_reader(0, "external/maven/org/a/1.0/a-1.0.jar=1|external/maven/one/core/1/core-1.jar=2");
    add_reader(1, "external/maven/org/b/1.1/b-1.1.jar=3|external/maven/two/core/2/core-2.jar=4");
    assert_no_repository_cause();
}

TEST(a_wheel_whose_repository_is_named_after_its_hash) {
    story_init(&story, 2);
    add_reader(0, "external/pypi_six_py3_8abb/site-packages/six.py=1|"
                  "external/pypi_six_py3_8abb/site-packages/six-1.16.dist-info/METADATA=2");
    add_reader(1, "external/pypi_six_py3_4721/site-packages/six.py=3|"
                  "external/pypi_six_py3_4721/site-packages/six-1.17.dist-info/METADATA=4");
    assert_causes("six 1.16 → 1.17");
}

TEST(a_module_without_a_version_in_its_paths_is_one_cause) {
    story_init(&story, 2);
    add_reader(0, "external/com_a/a.go=1|external/com_a/old.go=2|external/com_b/b.go=5|app/x.go=7");
    add_reader(1, "external/com_a/a.go=3|external/com_a/new.go=4|external/com_b/b.go=6|app/y.go=8");
    assert_causes("Repository changed: @com_a|Repository changed: @com_b|app/");
}

TEST(renames_are_one_cause) {
    story_init(&story, 2);
    add_reader(0, "external/zlib~/z.h=1|external/_main~deps~png/p.h=2|external/absl/a.h=3");
    add_reader(1, "external/zlib+/z.h=1|external/+deps+png/p.h=2|external/abseil-cpp+/a.h=3");
    assert_causes("Repositories renamed: ");
}

TEST(a_new_name_with_other_files_is_no_rename) {
    story_init(&story, 2);
    add_reader(0, "external/+a+zip/z.h=1");
    add_reader(1, "external/+b+zip/z.h=2");
    assert_causes("Repository changed: @zip");
    story_init(&story, 2);
    add_reader(0, "external/openssl/ssl.h=1|external/openssl/LICENSE=3");
    add_reader(1, "external/boringssl/ssl.h=2|external/boringssl/LICENSE=3");
    assert_no_repository_cause();
}

static void add_versioned_compiles(const char *own_flag) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add(&story, run,
                  (SpawnText){.label = "@z//:z",
                              "CppCompile",
                              run ? "gcc|-DNEW" : "gcc",
                              "",
                              TEXT("external/z/z.c=%zu", run + 1),
                              TEXT(BIN "external/z/z.o=%zu", run + 1)});
        story_add(&story, run,
                  (SpawnText){.label = "//app",
                              "CppCompile",
                              run ? own_flag : "gcc",
                              "",
                              TEXT("external/z/z.h=%zu", run + 1),
                              TEXT(BIN "a.o=%zu", run + 1)});
    }
}

TEST(a_flag_is_the_updates_only_if_no_other_action_has_it) {
    add_versioned_compiles("gcc");
    assert_causes("Repository changed: @z");
    add_versioned_compiles("gcc|-DNEW");
    assert_causes("Repository changed: @z|-DNEW");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_spell_versions),
        cmocka_unit_test(each_crate_is_a_cause_even_if_only_another_crate_uses_it),
        cmocka_unit_test(a_crate_that_only_the_new_version_needs_goes_with_it),
        cmocka_unit_test(two_versions_that_different_targets_use_are_no_bump),
        cmocka_unit_test(two_artifacts_of_one_repository_are_two_causes),
        cmocka_unit_test(another_artifact_is_no_bump),
        cmocka_unit_test(a_wheel_whose_repository_is_named_after_its_hash),
        cmocka_unit_test(a_module_without_a_version_in_its_paths_is_one_cause),
        cmocka_unit_test(renames_are_one_cause),
        cmocka_unit_test(a_new_name_with_other_files_is_no_rename),
        cmocka_unit_test(a_flag_is_the_updates_only_if_no_other_action_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
