// A Build's fields as named texts, for the history's files, the relay's messages and JSON. The
// names are stored, so they never change, and a field can be added without a new format. Options
// are no field: each of those formats has a list for them.
#ifndef BZWHY_MODEL_BUILD_FIELDS_H
#define BZWHY_MODEL_BUILD_FIELDS_H

#include "bzwhy/model/build.h"

typedef enum {
    FIELD_STRING,
    FIELD_RUN_NUMBER,
    FIELD_NUMBER,
    FIELD_BASE_STATE,
    FIELD_RESTART,
    FIELD_REFETCHES,
    FIELD_LINES,
    FIELD_SPANS,          // START MILLIS NAME, one to a line
    FIELD_VARIABLE_LINES, // NAME=VALUE, one to a line
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;
} BuildField;

// Ends with a NULL name.
extern const BuildField build_fields[];

// NULL for a name that we do not know.
const BuildField *build_field_find(const char *name);

// NULL if the Build does not know it.
const char *build_field_get(const Build *build, const BuildField *field, Arena *arena);

// Copies `text`. NULL makes the field unknown.
void build_field_set(Build *build, const BuildField *field, const char *text);

// Copies what `build` does not know yet from `other`, options included.
void build_merge(Build *build, const Build *other);

#endif
