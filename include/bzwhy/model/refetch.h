// Why a command fetched an external repository that it had fetched before.
#ifndef BZWHY_MODEL_REFETCH_H
#define BZWHY_MODEL_REFETCH_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

// What the `name` of a Refetch is. The most telling come first.
typedef enum {
    TRIGGER_VARIABLE,   // that its rule reads
    TRIGGER_VERSION,    // the file that pins the repository's own version, or NULL if none does
    TRIGGER_MODULE,     // another module, whose new version asks for a newer one of this
    TRIGGER_RULES,      // the module whose extension makes it, which has another version
    TRIGGER_FILE,       // that its rule reads
    TRIGGER_DIRECTORY,  // that its rule lists
    TRIGGER_DEFINITION, // an edited file that declares it, or from which its rule comes
    TRIGGER_MAPPING,    // a repository's name, which its rule uses and which now means another
    TRIGGER_RULE,       // NULL: its rule, its attributes, or Bazel, whose versions are the values
    TRIGGER_NOTHING,    // NULL: all that Bazel compares is as it was
    TRIGGER_COUNT
} Trigger;

// One for each thing that had changed, so a repository can have several.
typedef struct {
    const char *repository; // its canonical name
    Trigger trigger;
    const char *name;
    const char *before,
        *after;     // NULL for a variable that was not set; both are if neither is known
    bool inferred;  // it changed in time, but Bazel's marker does not show it
    bool is_return; // to the value that some earlier command had. This is not stored
} Refetch;

// In an arena.
typedef struct {
    Refetch *items;
    size_t count, capacity;
    bool known; // any other repository that it had fetched before was left alone
} Refetches;

// As one text, which is stored: a line of fields for each. NULL stands for a list that is unknown.
const char *refetches_join(const Refetches *refetches, Arena *arena);
Refetches refetches_split(const char *text, Arena *arena);

const char *trigger_name(Trigger trigger);

#endif
