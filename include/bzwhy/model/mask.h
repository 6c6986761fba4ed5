// Replaces the secrets in Runs, in place, before anything else looks at them or stores them. What
// never reaches the engine cannot leak through any viewer.
#ifndef BZWHY_MODEL_MASK_H
#define BZWHY_MODEL_MASK_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/model/run.h"

// Covers arguments, variables, platform properties and Builds. The Runs share a pool.
void mask_runs(Run *runs, size_t count, Secrets *secrets);

// Learns the secrets in the Runs' variables and options, and changes nothing.
void mask_learn_runs(const Run *runs, size_t count, Secrets *secrets);
void mask_learn_build(const Build *build, Secrets *secrets);

void mask_build(Build *build, Secrets *secrets);

// These return `text`, which may be NULL, or a masked copy in `arena`.
const char *mask_named(const char *name, const char *text, Secrets *secrets, Arena *arena);
const char *mask_text(const char *text, Secrets *secrets, Arena *arena);

// Appends a param file, masked line for line, with the quotes of the "shell" format removed.
void mask_param_file(Str contents, Secrets *secrets, Text *out);

#endif
