#include "bzwhy/base/text.h"

#include <stdio.h>

#include "bzwhy/base/vec.h"

void text_reserve(Text *text, size_t extra) {
    if (!text->data || text->capacity - text->size <= extra)
        text->data = vec_grow(text->data, &text->capacity, text->size + extra + 1, 1);
    text->data[text->size] = '\0';
}

void text_add(Text *text, Str s) {
    text_reserve(text, s.size);
    if (s.size)
        memcpy(text->data + text->size, s.data, s.size);
    text->size += s.size;
    text->data[text->size] = '\0';
}

void text_add_char(Text *text, char c) {
    text_add(text, (Str){&c, 1});
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    text_reserve(text, 64);
    size_t room = text->capacity - text->size;
    int size = vsnprintf(text->data + text->size, room, format, arguments);
    if (size >= 0 && (size_t)size >= room) {
        text_reserve(text, size);
        size = vsnprintf(text->data + text->size, (size_t)size + 1, format, again);
    }
    va_end(again);
    text_truncate(text, text->size + (size > 0 ? size : 0));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, size_t size) {
    text->size = size;
    if (text->data)
        text->data[size] = '\0';
}

Str text_str(const Text *text) {
    return (Str){text->data ? text->data : "", text->size};
}

char *text_finish(Text *text, Arena *arena) {
    char *copy = arena_copy(arena, text->data, text->size);
    text_close(text);
    return copy;
}

void text_close(Text *text) {
    free(text->data);
    *text = (Text){0};
}

void text_add_shell_word(Text *text, const char *word) {
    if (text->size)
        text_add_char(text, ' ');
    bool plain = *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                             "0123456789_-+=:,./@%")];
    if (plain) {
        text_add(text, str(word));
        return;
    }
    text_add_char(text, '\'');
    for (; *word; word++)
        text_add(text, *word == '\'' ? str("'\\''") : (Str){word, 1});
    text_add_char(text, '\'');
}
