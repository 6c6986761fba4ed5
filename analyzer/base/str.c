#include "bzwhy/base/str.h"

#include <ctype.h>

bool str_contains(Str s, const char *part) {
    return str_skip_past(&s, part);
}

Str str_cut(Str *s, char separator) {
    if (s->size == 0)
        return *s;
    const char *found = memchr(s->data, separator, s->size);
    Str head = {s->data, found ? (size_t)(found - s->data) : s->size};
    *s = str_from(*s, head.size + (found != NULL));
    return head;
}

bool str_skip_past(Str *s, const char *part) {
    const char *found = s->size ? memmem(s->data, s->size, part, strlen(part)) : NULL;
    if (found)
        *s = str_from(*s, (size_t)(found - s->data) + strlen(part));
    return found != NULL;
}

Str str_cut_at(Str *s, const char *separator) {
    Str head = *s;
    if (str_skip_past(s, separator))
        head.size -= s->size + strlen(separator);
    else if (s->size)
        *s = str_from(*s, s->size);
    return head;
}

size_t str_common_start(Str a, Str b) {
    enum { STRIDE = 8 };
    size_t size = 0, most = a.size < b.size ? a.size : b.size;
    while (size + STRIDE <= most && memcmp(a.data + size, b.data + size, STRIDE) == 0)
        size += STRIDE;
    while (size < most && a.data[size] == b.data[size])
        size++;
    return size;
}

// Words are too short for memchr to pay.
static Str take_word(const char **words) {
    Str word = {*words, 0};
    while (word.data[word.size] && word.data[word.size] != ' ')
        word.size++;
    *words += word.size + (word.data[word.size] == ' ');
    return word;
}

// Most words differ in their last byte, which saves the call.
static bool holds_word_at(const char *bytes, Str word) {
    return !word.size || (bytes[word.size - 1] == word.data[word.size - 1] &&
                          memcmp(bytes, word.data, word.size) == 0);
}

bool str_is_one_of(Str s, const char *words) {
    while (*words) {
        Str word = take_word(&words);
        if (word.size == s.size && holds_word_at(s.data, word))
            return true;
    }
    return false;
}

bool str_starts_one_of(Str s, const char *words) {
    while (*words) {
        Str word = take_word(&words);
        if (word.size <= s.size && holds_word_at(s.data, word))
            return true;
    }
    return false;
}

bool str_ends_one_of(Str s, const char *words) {
    while (*words) {
        Str word = take_word(&words);
        if (word.size <= s.size && holds_word_at(str_from(s, s.size - word.size).data, word))
            return true;
    }
    return false;
}

bool str_is_hex(Str s) {
    bool is = s.size > 0;
    for (size_t i = 0; i < s.size; i++)
        is &= (unsigned char)(s.data[i] - '0') < 10 || (unsigned char)(s.data[i] - 'a') < 6;
    return is;
}

bool str_is_number(Str s) {
    bool is = s.size > 0;
    for (size_t i = 0; i < s.size; i++)
        is &= (unsigned char)(s.data[i] - '0') < 10;
    return is;
}

Str str_trim(Str s) {
    while (s.size && isspace((unsigned char)s.data[0]))
        s = str_from(s, 1);
    while (s.size && isspace((unsigned char)s.data[s.size - 1]))
        s.size--;
    return s;
}

bool str_contains_one_of(Str s, const char *words) {
    while (*words && s.size) {
        Str word = take_word(&words);
        if (memmem(s.data, s.size, word.data, word.size))
            return true;
    }
    return false;
}
