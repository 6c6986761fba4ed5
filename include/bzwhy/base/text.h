// Text is a string under construction. A zeroed one is empty. It may hold any bytes, and is
// followed by a NUL once anything was added.
#ifndef BZWHY_BASE_TEXT_H
#define BZWHY_BASE_TEXT_H

#include <stdarg.h>

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"

typedef struct {
    char *data;
    size_t size, capacity;
} Text;

// Makes room for `extra` more bytes and the NUL.
void text_reserve(Text *text, size_t extra);
void text_add(Text *text, Str s);
void text_add_char(Text *text, char c);
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *format,
                                                        va_list arguments);
// Appends `word` as a shell would need it, after a space unless it is the first.
void text_add_shell_word(Text *text, const char *word);
void text_add_base64(Text *text, Str bytes);
void text_truncate(Text *text, size_t size);

// Valid until the next change. `data` is never NULL and ends in a NUL.
Str text_str(const Text *text);

// Moves the contents into `arena` and closes the text.
char *text_finish(Text *text, Arena *arena);
void text_close(Text *text);

#endif
