// The .d file in which a compiler lists what it read, as a Makefile rule.
#ifndef BZWHY_BASE_DEPFILE_H
#define BZWHY_BASE_DEPFILE_H

#include "bzwhy/base/text.h"

// Appends the next word, without its escapes. False at the end.
bool depfile_take_word(Str *rest, Text *word);

#endif
