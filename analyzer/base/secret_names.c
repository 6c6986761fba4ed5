// Which names hold a secret, and which of their values hide nothing.
#include <ctype.h>
#include <strings.h>

#include "secret_parts.h"

enum { LONGEST_PART = 24, SHORTEST_VAGUE_SECRET = 6 };

// A name is judged by its parts. These match the end of one, for PGPASSWORD and -storepass.
static const char SECRET_ENDINGS[] = "token secret secrets password passwords passwd passphrase "
                                     "passcode credential credentials key pass";
static const char INNOCENT_ENDINGS[] =
    "monkey donkey turkey hockey jockey whiskey hotkey turnkey pubkey publickey hostkey sortkey "
    "cachekey bypass compass surpass overpass askpass multipass renderpass subpass lowpass "
    "highpass bandpass";
static const char SECRET_PARTS[] = "auth authorization bearer cookie creds dsn jwt passin passout "
                                   "pat psk pw pwd sig signature webhook";
// Alone, these have other meanings too.
static const char VAGUE_NAMES[] = "key auth pass pat pw sig signature";

// Before "key", these make it one that opens nothing.
static const char INNOCENT_KEYS[] =
    "public pub host cache silo sort foreign partition lookup map hash group index action hot";
// After a secret's name, these make it a fact about the secret, or a file of source code.
static const char FACTS_ABOUT[] =
    "file files filename path dir directory sock helper stdin fd prompt name alias type kind mode "
    "method provider scheme format algorithm alg size length len bits bytes count limit max min "
    "timeout ttl expiry enabled disabled required version user username host port domain endpoint "
    "store server pipeline plugin manager failed through env var c cc cpp h go rs py js java o";

// Cuts the next part off a name such as DEPLOY_TOKEN, x-api-key or authToken, in lower case.
static Str cut_part(Str *name, char lower[LONGEST_PART]) {
    size_t size = 0;
    while (name->size && !isalpha((unsigned char)name->data[0]))
        *name = str_from(*name, 1);
    for (; size < name->size && isalpha((unsigned char)name->data[size]); size++)
        if (size && isupper((unsigned char)name->data[size]) &&
            islower((unsigned char)name->data[size - 1]))
            break;
    size_t kept = size < LONGEST_PART ? size : LONGEST_PART;
    for (size_t i = 0; i < kept; i++)
        lower[i] = (char)tolower((unsigned char)name->data[size - kept + i]);
    *name = str_from(*name, size);
    return (Str){lower, kept};
}

static bool is_secret_part(Str part, Str previous) {
    if (!str_ends_one_of(part, SECRET_ENDINGS))
        return str_is_one_of(part, SECRET_PARTS);
    return !str_ends_one_of(part, INNOCENT_ENDINGS) && !str_is_one_of(previous, "max min num") &&
           !(str_is(part, "key") && str_is_one_of(previous, INNOCENT_KEYS));
}

// A key's id is public, but Vault's SECRET_ID is not. A webhook is nothing but its URL.
static bool is_fact_about(Str part, Str previous) {
    return str_is_one_of(part, FACTS_ABOUT) || (str_is(part, "id") && str_is(previous, "key")) ||
           (str_is_one_of(part, "url uri") && str_is_one_of(previous, "auth token authorization"));
}

NameKind secret_name_kind(Str name) {
    // The D of a compiler's or the JVM's -DNAME is no part of the name.
    str_skip(&name, "-D");
    char buffers[2][LONGEST_PART];
    Str previous = str("");
    size_t parts = 0;
    bool secret = false;
    for (Str part; (part = cut_part(&name, buffers[parts % 2])).size; previous = part, parts++)
        secret = is_secret_part(part, previous) || (secret && !is_fact_about(part, previous));
    if (!secret)
        return NAME_PLAIN;
    if (parts == 1 && str_is(previous, "pwd"))
        return NAME_DIRECTORY;
    return parts == 1 && str_is_one_of(previous, VAGUE_NAMES) ? NAME_VAGUE : NAME_SECRET;
}

bool secrets_is_name(Str name) {
    return secret_name_kind(name) >= NAME_VAGUE;
}

static bool is_word_in_any_case(Str word, const char *words) {
    for (Str rest = str(words); rest.size;) {
        Str known = str_cut(&rest, ' ');
        if (known.size == word.size && strncasecmp(known.data, word.data, word.size) == 0)
            return true;
    }
    return false;
}

// Base64 has slashes too, even at its start, so a path must begin or end as paths do.
static bool is_path(Str value) {
    return str_starts_one_of(value, "./ ../ ~/ @// bazel-out/ external/ /dev/ /etc/ /home/ /mnt/ "
                                    "/opt/ /proc/ /root/ /run/ /tmp/ /usr/ /var/ /Users/") ||
           (str_ends_one_of(value, ".pem .key .crt .p12 .pfx .jks .gpg .asc .json .txt .yaml") &&
            secret_until(value, " :=").size == value.size);
}

static bool is_absolute(Str value) {
    return str_starts(value, "/") ||
           (value.size > 2 && str_starts_one_of(str_from(value, 1), ":\\ :/"));
}

size_t secret_scheme_size(Str value) {
    Str scheme = secret_until((Str){value.data, value.size < 16 ? value.size : 16}, " ");
    bool known = scheme.size < value.size &&
                 is_word_in_any_case(scheme, "Basic Bearer Token Negotiate NTLM OAuth ApiKey");
    return known ? scheme.size + 1 : 0;
}

Str secret_in_value(NameKind kind, Str value) {
    Str none = {value.data, 0};
    if (kind == NAME_PLAIN)
        return none;
    value = str_from(value, secret_scheme_size(value));
    // A switch such as USE_AUTH=1 hides nothing, and its value is the explanation.
    if (is_path(value) || is_word_in_any_case(value, "0 1 true false yes no on off none null"))
        return none;
    if (kind == NAME_DIRECTORY)
        return is_absolute(value) || str_is(value, ".") ? none : value;
    return kind == NAME_VAGUE && value.size < SHORTEST_VAGUE_SECRET ? none : value;
}

bool secret_is_reference(Str value) {
    if (str_starts_one_of(value, "${ $( $$ $@ $< {{ ` env: file: fd: os.environ process.env"))
        return true;
    // $NAME and %NAME%, but not a password that happens to begin so.
    if (!value.size || !is_among(value.data[0], "$%"))
        return false;
    Str name = secret_until(secret_window(str_from(value, 1)), " \t\n\"'\\/:;&|,)@%");
    bool upper = false, lower = false;
    for (size_t i = 0; i < name.size; i++) {
        unsigned char c = (unsigned char)name.data[i];
        if (!isalnum(c) && c != '_')
            return false;
        upper |= isupper(c) != 0;
        lower |= islower(c) != 0;
    }
    return !(upper && lower);
}
