// The versions that a module file, a go.mod or a pip requirements file asks for. Maven's and
// Cargo's lock files are not read: their versions are in the paths of the files they fetch.
#ifndef BZWHY_BAZEL_PINS_H
#define BZWHY_BAZEL_PINS_H

#include "bzwhy/bazel/declarations.h"

typedef enum { PIN_MODULE, PIN_GO, PIN_PIP, PIN_KIND_COUNT } PinKind;

typedef struct {
    PinKind kind;
    const char *name, *version;
    const char *file;
} Pin;

// In an arena.
typedef VEC(Pin) Pins;

// Whether a file of this name may be a go.mod or hold requirements.
bool pins_can_read(const char *name);
void pins_add(const DeclaringFile *file, Pins *pins, Arena *arena);

// The version that a module file gives its own module, or NULL. `file` may be NULL.
const char *pins_own_version(const DeclaringFile *file, Arena *arena);

// Whether the repository of this canonical name is what the pin fetches.
bool pin_names_repository(const Pin *pin, const char *repository);

#endif
