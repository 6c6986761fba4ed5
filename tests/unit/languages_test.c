// What is easy to tell wrongly about deps, renames, toolchains and options.
#include "support/builder.h"
#include "support/support.h"

#define IN_TRANSITION(mode) "bazel-out/k8-" mode "-ST-0a1b/bin/"

// Each list ends with a spawn that has no label.
static void start(Story *story, const SpawnText *before, const SpawnText *after) {
    story_init(story, 2);
    for (; before->label; before++)
        story_add(story, 0, *before);
    for (; after->label; after++)
        story_add(story, 1, *after);
}

static void assert_only_cause(const SpawnText *before, const SpawnText *after, CauseKind kind,
                              const char *words) {
    Story story;
    start(&story, before, after);
    const Report *report = story_explain(&story);
    assert_contains(story_tell(&story, 0), words);
    assert_int_equal(report->causes.count, 1);
    assert_int_equal(report->causes.items->diagnosis->kind, kind);
    assert_true(*report->causes.items->subject);
    story_close(&story);
}

static void assert_no_cause_is(const SpawnText *before, const SpawnText *after, CauseKind kind) {
    Story story;
    start(&story, before, after);
    const Report *report = story_explain(&story);
    assert_true(report->causes.count);
    vec_each (cause, &report->causes)
        assert_int_not_equal(cause->diagnosis->kind, kind);
    story_close(&story);
}

#define SPAWNS(...) ((const SpawnText[]){__VA_ARGS__, {0}})
#define ACTION(label_, mnemonic_, args_, inputs_, outputs_)                                        \
    {                                                                                              \
        .label = (label_), .mnemonic = (mnemonic_), .args = (args_), .inputs = (inputs_),          \
        .outputs = (outputs_)                                                                      \
    }
#define TOOL(args, inputs) SPAWNS(ACTION("//a:a", "Bundle", args, inputs, BIN "a/a=1"))

TEST(an_unknown_tools_options_are_paired_by_their_looks) {
    assert_only_cause(TOOL("t|--in|a.txt", "a.txt=1"),
                      TOOL("t|--in|a.txt|--in|b.txt", "a.txt=1|b.txt=2"), CAUSE_SOURCE,
                      "Input added: b.txt");
    assert_only_cause(TOOL("t|--jobs|1|--level|1", ""), TOOL("t|--jobs|1|--level|2", ""),
                      CAUSE_FLAG, "--level 1 → --level 2");
    assert_only_cause(TOOL("t|a.txt", "a.txt=1"), TOOL("t|--fast|a.txt", "a.txt=1"), CAUSE_FLAG,
                      ": --fast\n");
    assert_only_cause(TOOL("t|a|b", ""), TOOL("t|a||b", ""), CAUSE_FLAG, "added");
}

TEST(a_flag_beside_a_new_file_is_still_told) {
    Story story;
    start(&story, TOOL("t|--in|a.txt", "a.txt=1"),
          TOOL("t|--in|a.txt|--in|b.txt|--fast", "a.txt=1|b.txt=2"));
    assert_int_equal(story_explain(&story)->causes.count, 2);
    story_close(&story);
}

#define TURBINE(name, flags, deps)                                                                 \
    ACTION("//" name ":" name, "Turbine", "java|--javacopts|" flags "|--", name "/A.java=1" deps,  \
           BIN name "/lib" name "-hjar.jar=" name)
#define JAVAC(name, params, deps)                                                                  \
    ACTION("//" name ":" name, "Javac", "java",                                                    \
           name "/A.java=1|" BIN name "/a.params=" params deps, BIN name "/lib" name ".jar=1")
#define HEADERS(name) "|" BIN name "/lib" name "-hjar.jar=" name

TEST(a_dep_that_no_log_built_is_known_by_its_file) {
    assert_only_cause(SPAWNS(TURBINE("core", "-g", "")),
                      SPAWNS(TURBINE("core", "-g", HEADERS("log"))), CAUSE_DEPENDENCY,
                      "//core:core gained a dep on //log:log");
}

TEST(the_deps_of_a_new_dep_are_not_the_users_doing) {
    assert_only_cause(SPAWNS(TURBINE("fmt", "-g", ""), TURBINE("log", "-g", HEADERS("fmt")),
                             TURBINE("core", "-g", "")),
                      SPAWNS(TURBINE("core", "-g", HEADERS("fmt") HEADERS("log"))),
                      CAUSE_DEPENDENCY, "//core:core gained a dep on //log:log");
}

TEST(a_reduced_classpath_that_grows_is_no_new_dep) {
    assert_no_cause_is(SPAWNS(JAVAC("core", "1", "")), SPAWNS(JAVAC("core", "2", HEADERS("log"))),
                       CAUSE_DEPENDENCY);
}

TEST(another_object_of_a_dep_is_no_new_dep) {
#define OBJECT(name) BIN "lib/_objs/lib/" name ".o=" name
    assert_no_cause_is(
        SPAWNS(ACTION("//app:app", "CppLink", "cc", OBJECT("a"), BIN "app/app=1")),
        SPAWNS(ACTION("//lib:lib", "CppCompile", "cc|-c|lib/b.c", "lib/b.c=1", OBJECT("b")),
               ACTION("//app:app", "CppLink", "cc", OBJECT("a") "|" OBJECT("b"), BIN "app/app=2")),
        CAUSE_DEPENDENCY);
}

TEST(a_first_file_of_another_repository_is_a_dep) {
    assert_only_cause(TOOL("t", "a.py=1"), TOOL("t", "a.py=1|external/pypi_six/six.py=2"),
                      CAUSE_DEPENDENCY, "//a:a gained a dep on @pypi_six");
}

TEST(an_incremental_log_cannot_show_that_a_twin_is_gone) {
    assert_no_cause_is(SPAWNS(ACTION("//t:a", "Genrule", "sh", "t/in=1", BIN "t/a=1")),
                       SPAWNS(ACTION("//t:b", "Genrule", "sh", "t/in=1", BIN "t/b=1")),
                       CAUSE_DEPENDENCY);
}

TEST(a_file_with_an_action_of_its_own_was_added) {
#define COMPILE(name)                                                                              \
    ACTION("//p:p", "PyCompile", "py", "p/" name ".py=1", BIN "p/" name ".pyc=" name)
#define ZIP(inputs) ACTION("//z:z", "PythonZipper", "zip", BIN "p/a.pyc=a" inputs, BIN "z/z.zip=1")
    assert_only_cause(SPAWNS(COMPILE("a"), ZIP("")),
                      SPAWNS(COMPILE("größe"), ZIP("|" BIN "p/größe.pyc=größe")), CAUSE_SOURCE,
                      "Input added: p/größe.py");
}

TEST(a_javacopt_is_one_cause_although_javac_hides_it) {
#define JAVA(flags, params)                                                                        \
    SPAWNS(TURBINE("a", flags, ""), JAVAC("a", params, ""), TURBINE("b", flags, ""),               \
           JAVAC("b", params, ""))
    assert_only_cause(JAVA("-g", "1"), JAVA("-g|-Xlint:all", "2"), CAUSE_FLAG,
                      "an added --javacopt");
    assert_only_cause(JAVA("-source|11", "1"), JAVA("-source|17", "2"), CAUSE_FLAG,
                      "--java_language_version=11 → 17");
}

TEST(an_interpreter_is_a_toolchain_but_its_litter_is_not) {
#define PYTHON(version)                                                                            \
    "external/py" version "/bin/python3=" version "|external/py" version "/lib/python3." version   \
    "/os.py=" version
#define LITTER(digest) PYTHON("11") "|external/py11/lib/python3.11/__pycache__/os.pyc=" digest
    assert_only_cause(TOOL("t", PYTHON("11")), TOOL("t", PYTHON("12")), CAUSE_TOOLCHAIN,
                      "Toolchain changed: @py11 → @py12");
    assert_no_cause_is(TOOL("t", LITTER("1")), TOOL("t", LITTER("2")), CAUSE_TOOLCHAIN);
}

TEST(a_binary_that_a_build_in_between_linked_is_no_launcher) {
#define RUN(digest)                                                                                \
    ACTION("//t:t", "TestRunner", "setup",                                                         \
           BIN "t/t=" digest "|" BIN "t/t.runfiles/ws/t/data.py=1", BIN "t/test.xml=1")
    assert_only_cause(SPAWNS(RUN("1")), SPAWNS(RUN("2")), CAUSE_GENERATED,
                      "Launcher script changed");
    assert_only_cause(SPAWNS(ACTION("//t:t", "CppLink", "cc", "", BIN "t/t=1"), RUN("1")),
                      SPAWNS(RUN("2")), CAUSE_GENERATED, "in between");
}

TEST(another_mode_under_an_old_transition_is_no_new_one) {
#define UNDER(mode) SPAWNS(ACTION("//a:a", "Genrule", "sh", "a/in=1", IN_TRANSITION(mode) "a/a=1"))
    assert_only_cause(UNDER("fastbuild"), UNDER("opt"), CAUSE_CONFIGURATION, "Build mode changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_tools_options_are_paired_by_their_looks),
        cmocka_unit_test(a_flag_beside_a_new_file_is_still_told),
        cmocka_unit_test(a_dep_that_no_log_built_is_known_by_its_file),
        cmocka_unit_test(the_deps_of_a_new_dep_are_not_the_users_doing),
        cmocka_unit_test(a_reduced_classpath_that_grows_is_no_new_dep),
        cmocka_unit_test(another_object_of_a_dep_is_no_new_dep),
        cmocka_unit_test(a_first_file_of_another_repository_is_a_dep),
        cmocka_unit_test(an_incremental_log_cannot_show_that_a_twin_is_gone),
        cmocka_unit_test(a_file_with_an_action_of_its_own_was_added),
        cmocka_unit_test(a_javacopt_is_one_cause_although_javac_hides_it),
        cmocka_unit_test(an_interpreter_is_a_toolchain_but_its_litter_is_not),
        cmocka_unit_test(a_binary_that_a_build_in_between_linked_is_no_launcher),
        cmocka_unit_test(another_mode_under_an_old_transition_is_no_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
