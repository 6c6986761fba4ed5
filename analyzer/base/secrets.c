#include "bzwhy/base/secrets.h"

#include <ctype.h>

#include "bzwhy/base/memory.h"

enum {
    // A shorter value turns up in other texts by chance.
    SHORTEST_LEARNED = 8,
    // Each learned value is looked for in every text, so their number must not grow with the log.
    MOST_LEARNED = 256,
    SHORTEST_TOKEN_BODY = 16,
};

void secrets_init(Secrets *secrets) {
    *secrets = (Secrets){0};
    pool_init(&secrets->values);
}

void secrets_close(Secrets *secrets) {
    pool_close(&secrets->values);
    vec_close(&secrets->learned);
}

static bool is_word_char(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-' || c == '.';
}

// Cuts the next part off a name such as DEPLOY_TOKEN, x-api-key or authToken, in lower case.
static Str cut_name_part(Str *name, char *lower, size_t capacity) {
    size_t size = 0;
    while (name->size && !isalpha((unsigned char)name->data[0]))
        *name = str_from(*name, 1);
    for (; size < name->size && isalpha((unsigned char)name->data[size]); size++)
        if (size && isupper((unsigned char)name->data[size]) &&
            islower((unsigned char)name->data[size - 1]))
            break;
    size_t kept = size < capacity ? size : capacity;
    for (size_t i = 0; i < kept; i++)
        lower[i] = (char)tolower((unsigned char)name->data[size - kept + i]);
    *name = str_from(*name, size);
    return (Str){lower, kept};
}

static bool part_is_secret(Str part) {
    static const char *const endings[] = {"token",  "secret",     "secrets",    "password",
                                          "passwd", "passphrase", "credential", "credentials",
                                          "apikey", "accesskey",  "privatekey", "secretkey"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(part, endings[i]))
            return true;
    return str_is_one_of(part, "key auth authorization cookie pass pat creds dsn webhook sig "
                               "signature");
}

bool secrets_is_name(Str name) {
    bool secret = false;
    size_t parts = 0;
    while (name.size) {
        char lower[16];
        Str part = cut_name_part(&name, lower, sizeof lower);
        parts += part.size > 0;
        // MYSQL_PWD is a password and PWD is not; TOKEN_FILE only says where the secret is.
        if (part_is_secret(part) || (parts > 1 && str_is(part, "pwd")))
            secret = true;
        else if (str_is_one_of(part, "file path dir sock helper"))
            secret = false;
    }
    return secret;
}

// A switch such as USE_AUTH=1 hides nothing, and its value is the explanation.
static bool is_switch(Str value) {
    return value.size == 0 || str_is_one_of(value, "0 1 true false yes no on off");
}

void secrets_learn(Secrets *secrets, Str name, Str value) {
    if (!secrets || value.size < SHORTEST_LEARNED || secrets->learned.count == MOST_LEARNED ||
        !secrets_is_name(name))
        return;
    Id id = pool_intern(&secrets->values, value);
    vec_each (known, &secrets->learned)
        if (*known == id)
            return;
    vec_push(&secrets->learned, id);
}

static Str until(Str s, const char *stops) {
    size_t size = 0;
    while (size < s.size && (s.data[size] == '\0' || !strchr(stops, s.data[size])))
        size++;
    return (Str){s.data, size};
}

static bool has_token_shape(Str word) {
    static const char *const prefixes[] = {
        "ghp_",  "gho_",  "ghu_",     "ghs_",     "ghr_", "github_pat_", "glpat-", "xoxb-",
        "xoxp-", "xoxa-", "sk_live_", "rk_live_", "sk-",  "AKIA",        "ASIA",   "AIza",
        "ya29.", "eyJ",   "npm_",     "pypi-",    "hf_",  "dckr_pat_",
    };
    for (size_t i = 0; word.size > SHORTEST_TOKEN_BODY && i < COUNT_OF(prefixes); i++) {
        Str body = word;
        if (body.data[0] != prefixes[i][0] || !str_skip(&body, prefixes[i]) ||
            body.size < SHORTEST_TOKEN_BODY)
            continue;
        // Unlike names such as npm_typescript_compiler, tokens have long unbroken runs.
        bool unusual = false;
        size_t longest = 0;
        for (size_t at = 0, run = 0; at < body.size; at++) {
            unsigned char c = (unsigned char)body.data[at];
            unusual |= isupper(c) || isdigit(c);
            run = isalnum(c) ? run + 1 : 0;
            longest = run > longest ? run : longest;
        }
        return unusual && (longest >= 12 || isupper((unsigned char)prefixes[i][0]));
    }
    return false;
}

// After "://": the password in "user:password@host", or the token in "token@host".
static Str url_credentials(Str rest) {
    Str authority = until(rest, "/ \t\n\"'");
    while (authority.size && authority.data[authority.size - 1] != '@')
        authority.size--;
    if (authority.size == 0)
        return authority;
    Str password = {authority.data, authority.size - 1};
    Str user = str_cut(&password, ':');
    // "token:x-oauth-basic" puts the secret in the user's place.
    bool user_is_token = user.size >= SHORTEST_TOKEN_BODY;
    return user_is_token ? (Str){authority.data, authority.size - 1} : password;
}

// What follows a secret's name: "=value", ": value", "\":\"value\"", or " value" for an option.
// `alone` says that the assignment is the whole text, so that its value may hold spaces.
static Str assigned_value(Str name, Str rest, bool alone) {
    Str none = {rest.data, 0};
    if (str_starts(rest, "\":") || str_starts(rest, "':"))
        rest = str_from(rest, 1);
    bool equals = str_skip(&rest, "=");
    bool colon = !equals && (str_skip(&rest, ": ") || str_starts(rest, ":\""));
    if (colon)
        str_skip(&rest, ":");
    bool option = !equals && !colon && str_starts(name, "--") && str_skip(&rest, " ");
    if (!(equals || colon || option) || (option && str_starts(rest, "-")) || !secrets_is_name(name))
        return none;
    str_skip(&rest, "\\");
    Str value;
    if (str_skip(&rest, "\""))
        value = until(rest, "\"");
    else if (str_skip(&rest, "'"))
        value = until(rest, "'");
    else if (colon || str_starts(rest, "Bearer ") || str_starts(rest, "Basic "))
        value = until(rest, "\n\"'");
    else
        value = alone && equals ? until(rest, "\n") : until(rest, " \t\n\"'&;");
    return is_switch(value) || str_starts(value, "$") ? none : value;
}

static Str secret_at_word(Str word, Str rest, bool alone) {
    if (has_token_shape(word))
        return word;
    if (str_skip(&rest, "://"))
        return url_credentials(rest);
    if (str_is(word, "-----BEGIN") && str_contains(until(rest, "\n"), "PRIVATE KEY"))
        return rest;
    if (str_is(word, "Bearer") && str_skip(&rest, " "))
        return until(rest, " \t\n\"'");
    if (str_is_one_of(word, "-u --user") && (str_skip(&rest, " ") || str_skip(&rest, "="))) {
        Str password = until(rest, " \t\n");
        str_cut(&password, ':');
        return password;
    }
    return assigned_value(word, rest, alone);
}

// The first secret that its name or shape gives away; empty if there is none.
static Str find_marked(Str text) {
    bool alone = true;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        while (at < text.size && is_word_char(text.data[at]))
            at++;
        Str word = {text.data + start, at - start};
        // Most words are parts of paths, which name nothing.
        bool may_mark = word.size > SHORTEST_TOKEN_BODY || (at < text.size && text.data[at] != '/');
        if (word.size && may_mark) {
            Str secret = secret_at_word(word, str_from(text, at), alone);
            if (secret.size)
                return secret;
        }
        alone = alone && at < text.size && text.data[at] == '=';
        at++;
    }
    return (Str){text.data + text.size, 0};
}

static void add_placeholder(Secrets *secrets, Str secret, Text *out) {
    text_printf(out, "<secret %u>", pool_intern(&secrets->values, secret));
}

// Appends `text` with the learned values from index `first` on replaced.
static bool mask_learned(Secrets *secrets, size_t first, Str text, Text *out) {
    bool masked = false;
    for (; first < secrets->learned.count; first++) {
        Str secret = pool_str(&secrets->values, secrets->learned.items[first]);
        const char *found;
        while (text.size && (found = memmem(text.data, text.size, secret.data, secret.size))) {
            Str before = {text.data, (size_t)(found - text.data)};
            mask_learned(secrets, first + 1, before, out);
            add_placeholder(secrets, secret, out);
            text = str_from(text, before.size + secret.size);
            masked = true;
        }
    }
    text_add(out, text);
    return masked;
}

bool secrets_mask(Secrets *secrets, Str name, Str value, Text *out) {
    if (!secrets || is_switch(value)) {
        text_add(out, value);
        return false;
    }
    if (name.size && secrets_is_name(name)) {
        add_placeholder(secrets, value, out);
        return true;
    }
    bool masked = false;
    while (value.size) {
        Str secret = find_marked(value);
        Str before = {value.data, (size_t)(secret.data - value.data)};
        masked |= mask_learned(secrets, 0, before, out);
        if (secret.size) {
            add_placeholder(secrets, secret, out);
            masked = true;
        }
        value = str_from(value, before.size + secret.size);
    }
    return masked;
}

bool secrets_is_masked(Str text) {
    return str_contains(text, "<secret ");
}
