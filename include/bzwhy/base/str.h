// Str is a view of bytes that something else owns. It need not end in a NUL.
#ifndef BZWHY_BASE_STR_H
#define BZWHY_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} Str;

// For printf's "%.*s".
#define STR_ARG(s) (int)(s).size, (s).data

static inline Str str(const char *string) {
    return (Str){string, strlen(string)};
}

static inline bool str_equal(Str a, Str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_is(Str s, const char *string) {
    return str_equal(s, str(string));
}

static inline Str str_from(Str s, size_t start) {
    return (Str){s.data + start, s.size - start};
}

static inline bool str_starts_str(Str s, Str prefix) {
    return s.size >= prefix.size && str_equal((Str){s.data, prefix.size}, prefix);
}

static inline bool str_starts(Str s, const char *prefix) {
    return str_starts_str(s, str(prefix));
}

static inline bool str_ends(Str s, const char *suffix) {
    size_t size = strlen(suffix);
    return s.size >= size && str_is(str_from(s, s.size - size), suffix);
}

// Removes `prefix` from `*s` if it is there.
static inline bool str_skip(Str *s, const char *prefix) {
    if (!str_starts(*s, prefix))
        return false;
    *s = str_from(*s, strlen(prefix));
    return true;
}

// For strings that may be NULL, which equals only itself.
static inline bool strings_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// Whether both are known, and are not the same.
static inline bool strings_differ(const char *a, const char *b) {
    return a && b && strcmp(a, b) != 0;
}

bool str_contains(Str s, const char *part);
// Whether it is one or more digits and letters from a to f.
bool str_is_hex(Str s);

// Whether it is one or more digits.
bool str_is_number(Str s);

// Without white space at either end.
Str str_trim(Str s);

// Returns what precedes the first `separator`, or all there is, and leaves the rest in `*s`.
Str str_cut(Str *s, char separator);
Str str_cut_at(Str *s, const char *separator);

// What precedes the first `part`, or all there is.
static inline Str str_before(Str s, const char *part) {
    return str_cut_at(&s, part);
}

// Removes all up to the end of the first `part` from `*s`, if it is there.
bool str_skip_past(Str *s, const char *part);

// How many bytes the two start with in common.
size_t str_common_start(Str a, Str b);

// Whether `s` starts with, ends with or contains one of `words`, which are separated by spaces.
bool str_starts_one_of(Str s, const char *words);
bool str_ends_one_of(Str s, const char *words);
bool str_contains_one_of(Str s, const char *words);

// Whether `s` equals one of `words`, which are separated by spaces.
bool str_is_one_of(Str s, const char *words);

#endif
