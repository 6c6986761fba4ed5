#include "markdown_text.h"

#include <ctype.h>

#include "bzwhy/base/utf8.h"

enum { LONGEST_LINE = 600 }; // columns

Str markdown_line(Text *line, const char *text) {
    text_truncate(line, 0);
    utf8_add_printable(line, str(text));
    size_t size = utf8_prefix(text_str(line), LONGEST_LINE).size;
    if (size < line->size) {
        text_truncate(line, size);
        text_add(line, str("…"));
    }
    return text_str(line);
}

static void add_backticks(Text *out, size_t count) {
    while (count--)
        text_add_char(out, '`');
}

static size_t longest_backticks(Str text) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_code(Text *out, Str text) {
    size_t inner = longest_backticks(text);
    add_backticks(out, inner + 1);
    text_printf(out, inner ? " %.*s " : "%.*s", STR_ARG(text));
    add_backticks(out, inner + 1);
}

void markdown_add_block(Text *out, const char *language, Str lines) {
    size_t inner = longest_backticks(lines), fence = inner < 3 ? 3 : inner + 1;
    add_backticks(out, fence);
    text_printf(out, "%s\n%.*s", language, STR_ARG(lines));
    add_backticks(out, fence);
    text_add(out, str("\n\n"));
}

static bool is_prose(Str word) {
    for (size_t i = 0; i < word.size; i++) {
        unsigned char c = (unsigned char)word.data[i];
        bool inside = i > 0 && i + 1 < word.size;
        bool in_number = inside && isdigit((unsigned char)word.data[i - 1]);
        bool in_word = inside && isalpha((unsigned char)word.data[i + 1]);
        if (c < 0x80 && !isalnum(c) && !(in_number && strchr(",.", c)) &&
            !(in_word && strchr("'-", c)))
            return false;
    }
    return true;
}

static void add_word(Text *out, Str word) {
    if (str_skip(&word, "("))
        text_add_char(out, '(');
    Str core = word;
    const char *punctuation = str_contains(word, "(") ? ".,:;" : ".,:;)";
    while (core.size && !str_ends(core, "...") && strchr(punctuation, core.data[core.size - 1]))
        core.size--;
    if (is_prose(core))
        text_add(out, core);
    else
        add_code(out, core);
    text_add(out, str_from(word, core.size));
}

// The size of the `quoted command` that `text` starts with, as the engine writes them, or 0.
static size_t quoted_size(Str text) {
    const char *end = str_starts(text, "`") ? memchr(text.data + 1, '`', text.size - 1) : NULL;
    if (!end || end == text.data + 1)
        return 0;
    Str rest = str_from(text, (size_t)(end - text.data) + 1);
    size_t size = text.size - rest.size;
    Str tail = str_cut(&rest, ' ');
    return tail.size == 0 || str_is_one_of(tail, ". , : ; ) ).") ? size + tail.size : 0;
}

void markdown_add_code(Text *out, const char *text) {
    Text line = {0};
    add_code(out, markdown_line(&line, text));
    text_close(&line);
}

void markdown_add_prose(Text *out, const char *text, bool with_commands) {
    Text line = {0};
    for (Str rest = markdown_line(&line, text); rest.size;) {
        size_t quoted = with_commands ? quoted_size(rest) : 0;
        text_add(out, (Str){rest.data, quoted});
        rest = str_from(rest, quoted);
        add_word(out, str_cut(&rest, ' '));
        if (rest.size)
            text_add_char(out, ' ');
    }
    text_close(&line);
}
