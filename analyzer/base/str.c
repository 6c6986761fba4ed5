#include "bzwhy/base/str.h"

#include <ctype.h>

bool str_contains(Str s, const char *part) {
    return s.size > 0 && memmem(s.data, s.size, part, strlen(part));
}

Str str_cut(Str *s, char separator) {
    if (s->size == 0)
        return *s;
    const char *found = memchr(s->data, separator, s->size);
    Str head = {s->data, found ? (size_t)(found - s->data) : s->size};
    *s = str_from(*s, head.size + (found != NULL));
    return head;
}

bool str_is_one_of(Str s, const char *words) {
    for (Str rest = str(words); rest.size;)
        if (str_equal(str_cut(&rest, ' '), s))
            return true;
    return false;
}

bool str_starts_one_of(Str s, const char *words) {
    for (Str rest = str(words); rest.size;) {
        Str word = str_cut(&rest, ' ');
        if (word.size <= s.size && str_equal(word, (Str){s.data, word.size}))
            return true;
    }
    return false;
}

bool str_ends_one_of(Str s, const char *words) {
    for (Str rest = str(words); rest.size;) {
        Str word = str_cut(&rest, ' ');
        if (word.size <= s.size && str_equal(word, str_from(s, s.size - word.size)))
            return true;
    }
    return false;
}

Str str_trim(Str s) {
    while (s.size && isspace((unsigned char)s.data[0]))
        s = str_from(s, 1);
    while (s.size && isspace((unsigned char)s.data[s.size - 1]))
        s.size--;
    return s;
}

bool str_contains_one_of(Str s, const char *words) {
    for (Str rest = str(words); rest.size && s.size;) {
        Str word = str_cut(&rest, ' ');
        if (memmem(s.data, s.size, word.data, word.size))
            return true;
    }
    return false;
}
