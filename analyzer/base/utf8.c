#include "bzwhy/base/utf8.h"

#include <stdint.h>

// Returns the size of the character that `s` starts with, or 0 if it is not valid UTF-8.
static size_t decode(Str s, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)s.data;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > s.size)
        return 0;
    *code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[size] || *code > 0x10ffff || surrogate ? 0 : size;
}

Str utf8_undouble(Str s, Text *scratch) {
    if (s.size == 0 || !memchr(s.data, 0xc3, s.size))
        return s;
    uint32_t code;
    text_truncate(scratch, 0);
    for (size_t at = 0, size; at < s.size; at += size) {
        size = decode(str_from(s, at), &code);
        if (size == 0 || code > 0xff)
            return s;
        text_add_char(scratch, (char)code);
    }
    Str once = text_str(scratch);
    for (size_t at = 0, size; at < once.size; at += size) {
        size = decode(str_from(once, at), &code);
        if (size == 0)
            return s;
    }
    return once;
}

void utf8_add_valid(Text *text, Str s) {
    size_t valid = 0;
    while (valid < s.size) {
        uint32_t code;
        size_t size = decode(str_from(s, valid), &code);
        valid += size;
        if (size)
            continue;
        text_add(text, (Str){s.data, valid});
        text_add(text, str("\xef\xbf\xbd"));
        s = str_from(s, valid + 1);
        valid = 0;
    }
    text_add(text, s);
}

static bool drives_terminal(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void utf8_add_printable(Text *text, Str s) {
    size_t plain = 0;
    while (plain < s.size) {
        uint32_t code;
        size_t size = decode(str_from(s, plain), &code);
        if (size && !drives_terminal(code)) {
            plain += size;
            continue;
        }
        text_add(text, (Str){s.data, plain});
        unsigned char byte = (unsigned char)s.data[plain];
        if (byte == '\n' || byte == '\t')
            text_add(text, str(byte == '\n' ? "\\n" : "\\t"));
        else if (size > 1)
            text_printf(text, "\\u%04x", code);
        else
            text_printf(text, "\\x%02x", byte);
        s = str_from(s, plain + (size ? size : 1));
        plain = 0;
    }
    text_add(text, s);
}

// Close enough for wrapping, and unlike wcwidth it does not depend on the locale.
static size_t columns_of(uint32_t code) {
    bool wide =
        (code >= 0x2e80 && code <= 0xd7a3) || (code >= 0xff00 && code <= 0xff60) || code >= 0x1f300;
    return wide ? 2 : 1;
}

static Str measure(Str s, size_t limit, size_t *width) {
    size_t at = 0;
    for (*width = 0; at < s.size;) {
        uint32_t code;
        size_t size = decode(str_from(s, at), &code);
        if (*width + columns_of(code) > limit)
            break;
        *width += columns_of(code);
        at += size ? size : 1;
    }
    return (Str){s.data, at};
}

size_t utf8_width(Str s) {
    size_t width;
    measure(s, SIZE_MAX, &width);
    return width;
}

Str utf8_prefix(Str s, size_t columns) {
    size_t width;
    return measure(s, columns, &width);
}
