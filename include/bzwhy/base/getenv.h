// This process's variables, where an empty one counts as unset.
#ifndef BZWHY_BASE_GETENV_H
#define BZWHY_BASE_GETENV_H

#include <stdlib.h>

static inline const char *getenv_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

#endif
