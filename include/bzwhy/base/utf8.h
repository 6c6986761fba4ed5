// UTF-8 as Bazel writes it, and arbitrary bytes made safe to show.
#ifndef BZWHY_BASE_UTF8_H
#define BZWHY_BASE_UTF8_H

#include "bzwhy/base/text.h"

// Bazel takes each byte of a name for a Latin-1 character, so most of its files hold UTF-8 encoded
// twice. Returns `s` decoded once, in `scratch`, if that is valid UTF-8, and otherwise `s`.
Str utf8_undouble(Str s, Text *scratch);

// Appends `s` with invalid UTF-8 replaced by U+FFFD.
void utf8_add_valid(Text *text, Str s);

// Appends `s` as one line that cannot drive a terminal: control characters, direction overrides
// and invalid bytes become escapes such as \n and \x1b.
void utf8_add_printable(Text *text, Str s);

// Terminal columns of valid, printable text.
size_t utf8_width(Str s);

// The longest start of `s` that takes at most `columns`.
Str utf8_prefix(Str s, size_t columns);

#endif
