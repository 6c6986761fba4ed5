// Lines for a terminal: wrapped, optionally coloured, and free of control characters.
#ifndef BZWHY_SCREEN_H
#define BZWHY_SCREEN_H

#include "bzwhy/viewer/viewer.h"

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_FIX, STYLE_WARNING, STYLE_BAR } Style;

typedef struct {
    Text *out;
    bool colour;
    size_t columns;
    size_t column, lines; // where the next text goes
    Text formatted, printable;
} Screen;

void screen_init(Screen *screen, const ViewOptions *options, Text *out);
void screen_close(Screen *screen);

// Adds to the current line, however long it gets.
__attribute__((format(printf, 3, 4))) void screen_put(Screen *screen, Style style,
                                                      const char *format, ...);

// Adds words, and goes on at column `indent` of a new line when one would pass `limit`.
void screen_wrap(Screen *screen, Style style, size_t indent, size_t limit, const char *text);
void screen_move(Screen *screen, size_t column);
void screen_newline(Screen *screen);

// Wrapped text on lines of its own.
void screen_paragraph(Screen *screen, Style style, size_t indent, const char *text);

#endif
