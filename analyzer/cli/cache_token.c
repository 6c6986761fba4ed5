// bzwhy cache token create, revoke and list.

#include "bzwhy/base/units.h"
#include "bzwhy/store/tokens.h"
#include "cache.h"

static int create(const CacheArguments *arguments, const char *name) {
    const char *prefix = arguments->prefix ? arguments->prefix : "";
    Str parsed;
    // An unset shell variable must not turn into a token for everything.
    if (arguments->prefix && store_prefix_parse(str(prefix), &parsed) && !parsed.size)
        return cli_usage_error("cache", "the prefix is empty; for all prefixes, leave it out");
    TokenSecret secret;
    Error error;
    if (!tokens_create(arguments->directory, name,
                       arguments->read_only ? ACCESS_READ : ACCESS_WRITE, prefix, &secret, &error))
        return cli_fail(&error);
    cli_note("this token is shown only once; for --remote_cache=https://HOST:PORT/%s, put "
             "\"machine HOST login bzwhy password TOKEN\" in ~/.netrc",
             prefix + (prefix[0] == '/'));
    Text text = {0};
    text_printf(&text, "%s\n", secret.text);
    return cli_print_and_close(&text);
}

static int list(const CacheArguments *arguments) {
    TokenList tokens = {0};
    Error error;
    if (!tokens_list(arguments->directory, &tokens, &error))
        return cli_fail(&error);
    int width = (int)strlen("NAME");
    vec_each (token, &tokens)
        width = (int)strlen(token->name) > width ? (int)strlen(token->name) : width;
    Text text = {0};
    text_printf(&text, "%-*s  ACCESS      CREATED     PREFIX\n", width, "NAME");
    vec_each (token, &tokens) {
        text_printf(&text, "%-*s  %-10s  %.10s  %s\n", width, token->name,
                    token->access == ACCESS_READ ? "read-only" : "read-write",
                    units_date(token->created * 1000).text,
                    token->prefix[0] ? token->prefix : "(all)");
    }
    vec_close(&tokens);
    return cli_print_and_close(&text);
}

int cache_token(const CacheArguments *arguments) {
    Str verb = str(arguments->operand_count ? arguments->operands[0] : "");
    const char *name = arguments->operand_count == 2 ? arguments->operands[1] : NULL;
    if (str_is(verb, "create") && name)
        return create(arguments, name);
    if (arguments->prefix || arguments->read_only)
        return cli_usage_error("cache", "--prefix and --read-only are for `token create NAME`");
    if (str_is(verb, "list") && !name)
        return list(arguments);
    if (!str_is(verb, "revoke") || !name)
        return cli_usage_error("cache", "token takes create NAME, revoke NAME or list");
    Error error;
    return tokens_revoke(arguments->directory, name, &error) ? EXIT_ANSWERED : cli_fail(&error);
}
