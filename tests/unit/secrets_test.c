#include "bzwhy/base/secrets.h"

#include "bzwhy/base/memory.h"
#include "support/support.h"

static void assert_masks(Secrets *secrets, const char *name, const char *value,
                         const char *expected) {
    Text out = {0};
    bool masked = secrets_mask(secrets, str(name), str(value), &out);
    assert_string_equal(text_str(&out).data, expected);
    assert_int_equal(masked, strcmp(value, expected) != 0);
    text_close(&out);
}

TEST(names_are_judged_by_their_parts) {
    const char *secret[] = {"DEPLOY_TOKEN", "x-api-key",  "authToken",     "PGPASSWORD",
                            "MYSQL_PWD",    "--password", "Authorization", "AWS_SECRET_ACCESS_KEY"};
    const char *plain[] = {"PWD", "PATH", "TOKENIZER", "KEYBOARD", "SSH_AUTH_SOCK", "TOKEN_FILE"};
    for (size_t i = 0; i < COUNT_OF(secret); i++)
        assert_true(secrets_is_name(str(secret[i])));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_false(secrets_is_name(str(plain[i])));
}

TEST(secrets_are_found_inside_text) {
    static const char *const cases[][2] = {
        {"--password=two words", "--password=<secret 1>"},
        {"-DAPI_KEY=\"abc\"", "-DAPI_KEY=\"<secret 1>\""},
        {"run --token abc --fast", "run --token <secret 1> --fast"},
        {"export A_TOKEN=abc; make", "export A_TOKEN=<secret 1>; make"},
        {"https://me:p@ss@host/x", "https://me:<secret 1>@host/x"},
        {"https://host/x?token=abc&page=2", "https://host/x?token=<secret 1>&page=2"},
        {"curl -H 'Authorization: Basic YQ==' x", "curl -H 'Authorization: <secret 1>' x"},
        {"curl -u me:pw x", "curl -u me:<secret 1> x"},
        {"{\"password\":\"abc\"}", "{\"password\":\"<secret 1>\"}"},
        {"echo ghp_0123456789abcdefABCDEF0123 >x", "echo <secret 1> >x"},
        {"--remote_header=x-api-key=abc", "--remote_header=x-api-key=<secret 1>"},
        {"external/npm_typescript_compiler/x", "external/npm_typescript_compiler/x"},
        {"-DUSE_AUTH=1", "-DUSE_AUTH=1"},
        {"//auth:token", "//auth:token"},
        {"ssh://git@host/x", "ssh://git@host/x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Secrets secrets;
        secrets_init(&secrets);
        assert_masks(&secrets, "", cases[i][0], cases[i][1]);
        secrets_close(&secrets);
    }
}

TEST(a_learned_value_is_masked_anywhere_and_stays_distinct) {
    Secrets secrets;
    secrets_init(&secrets);
    secrets_learn(&secrets, str("TOKEN"), str("first-value"));
    secrets_learn(&secrets, str("TOKEN"), str("other-value"));
    secrets_learn(&secrets, str("HOME"), str("/home/someone"));
    assert_masks(&secrets, "TOKEN", "other-value", "<secret 2>");
    assert_masks(&secrets, "", "other-value /home/someone first-value",
                 "<secret 2> /home/someone <secret 1>");
    assert_masks(NULL, "TOKEN", "first-value", "first-value");
    secrets_close(&secrets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_judged_by_their_parts),
        cmocka_unit_test(secrets_are_found_inside_text),
        cmocka_unit_test(a_learned_value_is_masked_anywhere_and_stays_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
