// Finding files, and adding them to the answer of a survey.
#ifndef BZWHY_SYSTEM_WALK_H
#define BZWHY_SYSTEM_WALK_H

#include "bzwhy/base/map.h"
#include "bzwhy/system/survey.h"

enum { WALK_ANY_DEPTH = 32 };

typedef struct {
    Text *answer;
    int64_t now;
    size_t files_left;
    Text path;
    Map roots; // the folders that were walked, as many have two names
    Map paths; // that were added, as patterns overlap
    Arena arena;
} Walk;

void walk_init(Walk *walk, Text *answer);
// Ends the part.
void walk_close(Walk *walk);

// Adds a file, or a folder's contents to `depth` levels. Links are followed.
void walk_path(Walk *walk, const char *path, int depth);
// The same for each match of `pattern`, a glob with braces, below `folder`, which is taken
// literally.
void walk_matches(Walk *walk, Str folder, const char *pattern, int depth);

// compiler.c. `argument` is that of PART_COMPILER.
void walk_compiler(Walk *walk, Str argument);

#endif
