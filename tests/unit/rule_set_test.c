#include "bzwhy/rules/rule_set.h"

#include "bzwhy/bazel/flags.h"
#include "support/builder.h"
#include "support/support.h"

static void for_each_action(void (*check)(const ActionType *)) {
    for (const RuleSet *const *set = rule_sets; *set; set++)
        for (const ActionType *type = (*set)->actions; type && type->mnemonic; type++)
            check(type);
}

static void check_is_found(const ActionType *type) {
    assert_ptr_equal(action_type_find(str(type->mnemonic)), type);
}

TEST(no_two_rule_sets_claim_one_mnemonic) {
    for_each_action(check_is_found);
}

static void check_options(const ActionType *type) {
    for (Str rest = str(type->options ? type->options : ""); rest.size;) {
        Str name = str_cut(&rest, ' ');
        if (!flag_can_matter(flag_find(name)))
            fail_msg("%s: %.*s reaches no action", type->mnemonic, STR_ARG(name));
    }
    // A rule set's own option is a label.
    if (type->flag_option && type->flag_option[0] != '@')
        assert_true(str_is_one_of(str(type->flag_option), type->options));
}

TEST(rule_sets_agree_with_the_table_of_flags) {
    for_each_action(check_options);
}

TEST(an_unknown_action_has_no_languages_flag) {
    assert_null(action_type_find(str("Rollup"))->flag_option);
    Story story;
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        story_add(&story, run,
                  (SpawnText){.label = "//web:app",
                              .mnemonic = "Rollup",
                              .args = run ? "tool|-c|rollup.config.js|--minify"
                                          : "tool|-c|rollup.config.js",
                              .outputs = BIN "web/app.js=1"});
    story_explain(&story);
    assert_contains(story_tell(&story, 0), "--minify");
    assert_null(strstr(story_tell(&story, 0), "copt"));
    story_close(&story);
}

// Of the one cause when a compile's flags go from `before` to `after`.
static uint64_t fingerprint_of(const char *before, const char *after) {
    Story story;
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add_compile(&story, run, "a", run ? after : before, "1", "1");
        story_add_compile(&story, run, "b", run ? after : before, "1", "1");
    }
    uint64_t fingerprint = story_explain(&story)->causes.items[0].diagnosis->fingerprint;
    story_close(&story);
    return fingerprint;
}

TEST(a_flag_going_back_and_forth_has_one_fingerprint) {
    uint64_t added = fingerprint_of("-g", "-g|-march=a");
    assert_int_equal(added, fingerprint_of("-g|-march=a", "-g"));
    assert_int_equal(added, fingerprint_of("-g|-march=a", "-g|-march=b"));
    assert_int_not_equal(added, fingerprint_of("-g", "-g|-DX"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_rule_sets_claim_one_mnemonic),
        cmocka_unit_test(rule_sets_agree_with_the_table_of_flags),
        cmocka_unit_test(an_unknown_action_has_no_languages_flag),
        cmocka_unit_test(a_flag_going_back_and_forth_has_one_fingerprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
