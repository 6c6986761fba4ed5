// Secrets that need no name: tokens with their issuer's prefix, URLs and private keys.
#include <ctype.h>

#include "bzwhy/base/memory.h"
#include "secret_parts.h"

enum { SHORTEST_TOKEN_BODY = 16, SHORTEST_RANDOM_RUN = 12, LONGEST_PORT = 5 };

// By their first character, since every long word of a log is looked up here.
static const char *const TOKEN_PREFIXES[128] = {
    ['A'] = "AKIA ASIA ABIA ACCA AIza AKCp ATATT3 ATBB AGE-SECRET-KEY-1",
    ['C'] = "CLOJARS_ CCIPAT_",
    ['G'] = "GOCSPX- GR1348941",
    ['L'] = "LTAI",
    ['N'] = "NRAK-",
    ['P'] = "PMAK-",
    ['S'] = "SG.",
    ['b'] = "bkua_",
    ['c'] = "cmVmd",
    ['d'] = "dckr_pat_ dop_v1_ doo_v1_ dor_v1_ dp.pt. dp.st. dapi",
    ['e'] = "eyJ",
    ['f'] = "figd_ fo1_",
    ['g'] = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- glcbt- glsa_ glc_ gsk_",
    ['h'] = "hf_ hvs. hvb.",
    ['l'] = "lin_api_",
    ['n'] = "npm_ ntn_ nfp_",
    ['o'] = "ops_eyJ",
    ['p'] = "pypi- pul- pscale_tkn_ pscale_pw_ pplx-",
    ['r'] = "rk_live_ rk_test_ rubygems_",
    ['s'] = ("sk- sk_live_ sk_test_ shpat_ shpss_ shpca_ sq0atp- sq0csp- squ_ sqp_ sqa_ sntrys_ "
             "sntryu_ sbp_"),
    ['t'] = "tskey-",
    ['w'] = "whsec_",
    ['x'] = "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- xkeysib-",
    ['y'] = "ya29.",
};

// Whoever knows the rest of such a URL can post to it.
static const char *const WEBHOOKS[] = {
    "hooks.slack.com/services/",   "hooks.slack.com/workflows/",    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",   "discordapp.com/api/webhooks/",  "webhook.office.com/webhookb2/",
    "outlook.office.com/webhook/", "hooks.zapier.com/hooks/catch/", "api.telegram.org/bot",
};
// These are in other URLs too, so the rest must look the part.
static const char *const LIKELY_WEBHOOKS[] = {"/hooks/", "/webhook/", "/webhooks/", "/with/key/"};

static const char URL_ENDS[] = " \t\r\n\"'\\";

bool secret_is_random(Str text) {
    bool upper = false, lower = false, digit = false;
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < text.size; at++) {
        unsigned char c = (unsigned char)text.data[at];
        upper |= isupper(c) != 0;
        lower |= islower(c) != 0;
        digit |= isdigit(c) != 0;
        run = isalnum(c) ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return (upper && lower && digit) || (longest >= SHORTEST_RANDOM_RUN && (upper || digit));
}

static bool is_token(Str word) {
    unsigned char first = (unsigned char)word.data[0];
    if (word.size <= SHORTEST_TOKEN_BODY || first >= COUNT_OF(TOKEN_PREFIXES) ||
        !TOKEN_PREFIXES[first])
        return false;
    for (Str rest = str(TOKEN_PREFIXES[first]); rest.size;) {
        Str prefix = str_cut(&rest, ' ');
        if (word.size >= prefix.size + SHORTEST_TOKEN_BODY && str_starts_str(word, prefix))
            return secret_is_random(str_from(word, prefix.size));
    }
    return false;
}

// "host:8080/a@b" has none, but "me:a/b@host" has.
static Str url_password(Str rest) {
    Str none = {rest.data, 0};
    Str port = secret_until(rest, "/");
    size_t digits = 0;
    while (digits < port.size && isdigit((unsigned char)port.data[digits]))
        digits++;
    Str password = secret_until(rest, "@");
    if (password.size == rest.size || (digits && digits == port.size && digits <= LONGEST_PORT))
        return none;
    // It may hold an @ itself.
    Str host = secret_until(str_from(rest, password.size), "/?,;");
    while (host.data[host.size - 1] != '@')
        host.size--;
    password.size += host.size - 1;
    return password;
}

// `url` follows the "://". Returns the size of what precedes the host.
static size_t find_credentials(Str url, Spans *spans) {
    Str user = secret_until(url, ":@/?[");
    Str rest = str_from(url, user.size);
    Str password = {rest.data, 0};
    if (str_skip(&rest, ":"))
        password = url_password(rest);
    if (!str_starts(str_from(rest, password.size), "@"))
        return 0;
    // "TOKEN@host" and "TOKEN:x-oauth-basic@host" put the secret in the user's place.
    if (user.size >= SHORTEST_TOKEN_BODY && !secret_is_reference(user) &&
        (secret_is_random(user) || str_is(password, "x-oauth-basic")))
        spans_add(spans, user);
    if (!secret_is_reference(password) && !str_is(password, "x-oauth-basic"))
        spans_add(spans, password);
    return (size_t)(rest.data - url.data) + password.size;
}

static Str path_after(Str url, const char *mark) {
    str_cut_at(&url, mark);
    return secret_until(url, "?;&|),");
}

static void find_webhook(Str url, Spans *spans) {
    for (size_t i = 0; i < COUNT_OF(WEBHOOKS); i++)
        if (!secret_is_reference(path_after(url, WEBHOOKS[i])))
            spans_add(spans, path_after(url, WEBHOOKS[i]));
    for (size_t i = 0; i < COUNT_OF(LIKELY_WEBHOOKS); i++)
        if (secret_is_random(path_after(url, LIKELY_WEBHOOKS[i])))
            spans_add(spans, path_after(url, LIKELY_WEBHOOKS[i]));
}

// In Go's "me:SECRET@tcp(host)/db", `before` ends at the @.
static Str dsn_password(Str before) {
    size_t start = before.size;
    while (start && before.size - start < SECRET_LOOKAHEAD &&
           !is_among(before.data[start - 1], URL_ENDS))
        start--;
    Str password = str_from(before, start);
    str_cut(&password, ':');
    // With a scheme it is a URL.
    bool hides_nothing = str_starts(password, "//") || secret_is_reference(password);
    return (Str){password.data, hides_nothing ? 0 : password.size};
}

// Up to its END line, or all there is.
static Str private_key(Str rest) {
    const char *end = memmem(rest.data, rest.size, "-----END", strlen("-----END"));
    if (!end)
        return rest;
    Str last = str_from(rest, (size_t)(end - rest.data) + strlen("-----END"));
    last = str_from(last, secret_until(last, "-").size);
    str_skip(&last, "-----");
    return (Str){rest.data, (size_t)(last.data - rest.data)};
}

bool secret_begins_key(Str text) {
    return str_skip(&text, "-----BEGIN") &&
           str_contains(secret_until(secret_window(text), "-\n"), "PRIVATE KEY");
}

size_t secret_find_shape(Str text, Str word, Spans *spans) {
    size_t start = (size_t)(word.data - text.data);
    Str rest = str_from(text, start + word.size);
    if (word.size <= SHORTEST_TOKEN_BODY && str_starts(rest, "/"))
        return 0;
    if (is_token(word)) {
        // A full stop ends the sentence, not the token.
        spans_add(spans, (Str){word.data, word.size - str_ends(word, ".")});
    } else if (str_skip(&rest, "://")) {
        Str url = secret_until(secret_window(rest), URL_ENDS);
        find_webhook(url, spans);
        return strlen("://") + find_credentials(url, spans);
    } else if (secret_begins_key(str_from(text, start))) {
        Str key = private_key(str_from(text, start));
        spans_add(spans, key);
        return key.size > word.size ? key.size - word.size : 0;
    } else if (start && word.data[-1] == '@' && str_starts(rest, "(") &&
               str_is_one_of(word, "tcp tcp4 tcp6 unix")) {
        spans_add(spans, dsn_password((Str){text.data, start - 1}));
    }
    return 0;
}
