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
