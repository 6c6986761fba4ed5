// Which actions a changed option can reach. Explaining and predicting both ask this.
#ifndef BZWHY_RULES_REACH_H
#define BZWHY_RULES_REACH_H

#include <regex.h>

#include "bzwhy/bazel/flags.h"
#include "bzwhy/model/change.h"
#include "bzwhy/model/run.h"

typedef struct {
    regex_t expression;
    bool excludes;
} FileFilter;

typedef VEC(FileFilter) FileFilters;

// A change, made ready to be held against many spawns.
typedef struct {
    const Flag *flag;
    FileFilters before, after; // of --per_file_copt
    bool had_filter, has_filter;
} ChangeReach;

void change_reach_init(ChangeReach *reach, const BuildChange *option_change);
void change_reach_close(ChangeReach *reach);

// Where the evidence does not show enough of the spawn to tell, it does.
bool change_reaches(const ChangeReach *reach, const Run *run, const Spawn *spawn);

// The arguments that an option's value gives to actions, and what separates them there, which may
// be NUL. Empty if it gives none. `option` may be NULL.
Str option_arguments(const Option *option, char *separator);
bool option_gives(const Option *option, Str argument);

#endif
