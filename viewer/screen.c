#include "screen.h"

#include "bzwhy/base/utf8.h"

// A word may stick out, so that a path can be copied whole, but only this far.
enum { USUAL_COLUMNS = 100, FEWEST_COLUMNS = 60, MOST_COLUMNS = 120, LONGEST_WORD = 130 };

void screen_init(Screen *screen, const ViewOptions *options, Text *out) {
    size_t columns = options->columns ? options->columns : USUAL_COLUMNS;
    columns = columns < FEWEST_COLUMNS ? FEWEST_COLUMNS : columns;
    *screen = (Screen){.out = out,
                       .colour = options->colour,
                       .columns = columns > MOST_COLUMNS ? MOST_COLUMNS : columns};
}

void screen_close(Screen *screen) {
    text_close(&screen->formatted);
    text_close(&screen->printable);
}

static Str printable(Screen *screen, Str text) {
    text_truncate(&screen->printable, 0);
    utf8_add_printable(&screen->printable, text);
    return text_str(&screen->printable);
}

static void emit(Screen *screen, Style style, Str text) {
    static const char *const escapes[] = {[STYLE_BOLD] = "1",
                                          [STYLE_DIM] = "2",
                                          [STYLE_FIX] = "32",
                                          [STYLE_WARNING] = "33",
                                          [STYLE_BAR] = "36"};
    if (screen->colour && style != STYLE_PLAIN)
        text_printf(screen->out, "\x1b[%sm%.*s\x1b[0m", escapes[style], STR_ARG(text));
    else
        text_add(screen->out, text);
    screen->column += utf8_width(text);
}

void screen_put(Screen *screen, Style style, const char *format, ...) {
    text_truncate(&screen->formatted, 0);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&screen->formatted, format, arguments);
    va_end(arguments);
    emit(screen, style, printable(screen, text_str(&screen->formatted)));
}

// The start of `text` that fits in `room` and ends with a word, or else its first word.
static Str first_line(Str text, size_t room) {
    Str fitting = utf8_prefix(text, room);
    if (fitting.size == text.size)
        return text;
    size_t end = 0;
    bool in_command = false; // between backticks
    for (size_t at = 0; at <= fitting.size; at++) {
        in_command ^= text.data[at] == '`';
        if (text.data[at] == ' ' && (!in_command || at > end + room / 2))
            end = at;
    }
    if (end)
        return (Str){text.data, end};
    Str word = utf8_prefix(text, LONGEST_WORD);
    const char *space = memchr(word.data + 1, ' ', word.size - 1);
    return space ? (Str){word.data, (size_t)(space - word.data)} : word;
}

void screen_wrap(Screen *screen, Style style, size_t indent, size_t limit, const char *text) {
    for (Str rest = printable(screen, str(text)); rest.size;) {
        Str line = first_line(rest, limit > screen->column ? limit - screen->column : 0);
        emit(screen, style, line);
        rest = str_from(rest, line.size);
        str_skip(&rest, " ");
        if (rest.size) {
            screen_newline(screen);
            screen_move(screen, indent);
        }
    }
}

void screen_move(Screen *screen, size_t column) {
    for (; screen->column < column; screen->column++)
        text_add_char(screen->out, ' ');
}

void screen_newline(Screen *screen) {
    text_add_char(screen->out, '\n');
    screen->column = 0;
    screen->lines++;
}

void screen_paragraph(Screen *screen, Style style, size_t indent, const char *text) {
    screen_move(screen, indent);
    screen_wrap(screen, style, indent, screen->columns, text);
    screen_newline(screen);
}
