#include "bzwhy/base/depfile.h"

bool depfile_take_word(Str *rest, Text *word) {
    size_t at = 0, size = word->size;
    for (; at < rest->size; at++) {
        char c = rest->data[at], next = at + 1 < rest->size ? rest->data[at + 1] : '\n';
        if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$'))
            text_add_char(word, rest->data[++at]);
        else if (!strchr(" \t\r\n", c) && !(c == '\\' && (next == '\n' || next == '\r')))
            text_add_char(word, c);
        else if (word->size > size)
            break;
    }
    *rest = str_from(*rest, at);
    return word->size > size;
}
