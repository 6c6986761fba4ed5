// The named rows of `bzwhy show`. Of rows that share a name, only that with `index` 0 shows it.
#ifndef BZWHY_FIELDS_H
#define BZWHY_FIELDS_H

#include "screen.h"

// Leaves the line open for the value.
void field_begin(Screen *screen, const char *name, size_t index);
void field_put(Screen *screen, const char *name, size_t index, Str value);
void field_put_arguments(Screen *screen, const Run *run, const char *name, List arguments);
void field_put_pairs(Screen *screen, const Run *run, const char *name, Pairs pairs);

#endif
