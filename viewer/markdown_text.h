// Users' text in GitHub Markdown.
//
// Escapes cannot stop GitHub from turning @name, #12 or a URL into a link or a notification, but
// code spans can. So every word that is not plain prose becomes one.
#ifndef BZWHY_MARKDOWN_TEXT_H
#define BZWHY_MARKDOWN_TEXT_H

#include "bzwhy/base/text.h"

// Makes `line` the text as one line of limited length.
Str markdown_line(Text *line, const char *text);

void markdown_add_code(Text *out, const char *text);
void markdown_add_block(Text *out, const char *language, Str lines);
// `with_commands` keeps what the text itself has in backticks together.
void markdown_add_prose(Text *out, const char *text, bool with_commands);

#endif
