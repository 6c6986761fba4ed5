// Abstracts: making one from a build, and their stored form, which is one line of JSON. A build's
// id is the SHA-256 of that line.
#ifndef BZWHY_TEAM_ABSTRACT_H
#define BZWHY_TEAM_ABSTRACT_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/fleet.h"
#include "bzwhy/model/run.h"

enum {
    ABSTRACT_LIMIT = 32 << 10,
    ABSTRACT_CAUSE_LIMIT = 12,
    ABSTRACT_BASELINE_LIMIT = 24,
    ABSTRACT_NAME_LIMIT = 64,
    ABSTRACT_TEXT_COLUMNS = 160,
    ABSTRACT_PROSE_COLUMNS = 400,
};

// Letters, digits and . _ - @
bool abstract_check_name(const char *name, Error *error);

// What a Run, with its secrets withheld, shows by itself.
Abstract abstract_of(const Run *run, Arena *arena);

// A printable copy of at most that width. `text` may be NULL.
const char *abstract_keep(const char *text, size_t columns, Arena *arena);

// Appends the line, without its end.
void abstract_write(const Abstract *abstract, Text *line);
bool abstract_read(Abstract *abstract, Str line, Arena *arena, Error *error);

// Appends those of the lines that can be read.
void abstracts_read(Abstracts *abstracts, Str lines);
// Oldest first.
void abstracts_sort(Abstracts *abstracts);
void abstracts_close(Abstracts *abstracts);

#endif
