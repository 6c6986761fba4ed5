// What the files that find secrets share. They only say where secrets are; secrets.c replaces them.
#ifndef BZWHY_BASE_SECRET_PARTS_H
#define BZWHY_BASE_SECRET_PARTS_H

#include "bzwhy/base/secrets.h"

enum {
    // A search that may fail looks no further than this, which keeps the whole scan linear.
    SECRET_LOOKAHEAD = 1024,
    // A shorter value turns up in other texts by chance.
    SECRET_SHORTEST_LEARNED = 8,
};

// Parts of one text, in any order. They may overlap.
typedef VEC(Str) Spans;

static inline void spans_add(Spans *spans, Str span) {
    if (span.size)
        vec_push(spans, span);
}

static inline Str secret_window(Str s) {
    return (Str){s.data, s.size < SECRET_LOOKAHEAD ? s.size : SECRET_LOOKAHEAD};
}

static inline bool is_among(char c, const char *set) {
    return c && strchr(set, c);
}

static inline bool secret_is_word_char(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-' || c == '.';
}

// The placeholder of either kind that `text` starts with; empty if there is none.
Str secret_placeholder(Str text);

// What precedes the first of `stops` that is not inside a placeholder.
static inline Str secret_until(Str s, const char *stops) {
    size_t size = 0;
    while (size < s.size) {
        size_t skipped = s.data[size] == '<' ? secret_placeholder(str_from(s, size)).size : 0;
        if (!skipped && is_among(s.data[size], stops))
            break;
        size += skipped ? skipped : 1;
    }
    return (Str){s.data, size};
}

// secret_names.c

typedef enum {
    NAME_PLAIN,
    NAME_DIRECTORY, // "pwd": a password, unless it is a path
    NAME_VAGUE,     // "key" or "auth" alone
    NAME_SECRET,
} NameKind;

NameKind secret_name_kind(Str name);

// The size of the "Bearer " or "Basic " that the value begins with, or 0.
size_t secret_scheme_size(Str value);

// The secret in a value of such a name: all of it but a scheme such as "Bearer", or nothing.
Str secret_in_value(NameKind kind, Str value);

// Whether a script's value, of which this is the start, only says where to get the secret.
bool secret_is_reference(Str value);

// secret_shapes.c

// Whether it looks generated, as names made of words do not.
bool secret_is_random(Str text);

// Whether it starts with the first line of a private key.
bool secret_begins_key(Str text);

// Adds the secrets that `word`, a part of `text`, gives away by its shape: it may be a token, or
// begin a URL or a private key. Returns how many bytes after the word they take.
size_t secret_find_shape(Str text, Str word, Spans *spans);

// secret_options.c

// Notes one word of a command, which may name its program or ask for a secret in the next word.
void secret_command_add(SecretCommand *command, Str word);
// The same for a whole argument, which may be a program's path or no single word.
void secret_command_add_argument(SecretCommand *command, Str argument);

// The secret in a word that follows those noted, as in "-u", "me:SECRET" or "mysql", "-pSECRET".
Str secret_command_find(const SecretCommand *command, Str word);

// secret_seal.c

typedef struct {
    char text[48];
} Seal;

typedef struct {
    uint32_t size; // 0 for a short secret
    uint16_t bits;
} SealHint;

Seal secret_seal(const SecretKey *key, Str secret);
SealHint secret_hint(const SecretKey *key, Str secret);
// False unless all of `text` is a seal.
bool secret_read_seal(Str text, SealHint *hint);

// secret_scan.c

// Adds all that names and shapes give away in a script, a configuration or a single argument, and
// the placeholders in it.
void secret_scan(Str text, Spans *spans);

#endif
