// Bazel's options as text, in the long form that Bazel itself reports them in.
#ifndef BZWHY_BAZEL_OPTION_H
#define BZWHY_BAZEL_OPTION_H

#include "bzwhy/bazel/flags.h"
#include "bzwhy/model/build.h"

// Names an option after its text: "--copt=-O2", "--stamp" or "--nostamp".
Option option_make(const char *text, const char *source, const char *section, Arena *arena);

static inline const Flag *option_flag(const Option *option) {
    return flag_find(str(option->name));
}

// What follows the "=", or NULL. `option` may be NULL.
const char *option_value(const Option *option);

// The value, with every spelling of a boolean as "1" or "0".
const char *option_meaning(const Option *option);

// The NAME of --define=NAME=VALUE or --action_env=NAME.
Str option_key(const Option *option);

// The state of a boolean option, which may be NULL.
bool option_is_on(const Option *option, bool by_default);

// Whether each copy adds to the others, as with --copt.
bool option_accumulates(const Option *option);

bool option_was_typed(const Option *option);

// The name of the --config on whose line it is, or NULL.
const char *option_config(const Option *option);

// Whether it is on an rc line that every building command reads.
bool option_is_permanent(const Option *option);

// The last option with one of these names, old or new, which are separated by spaces; or NULL.
const Option *options_find(const Options *options, const char *names);

// Appends the texts of the typed options that can reach actions, or of those that cannot.
void options_add_typed(const Options *options, bool reaching, Arena *arena, Strings *words);

// Whether Bazel stops before it runs any action, as with --nobuild.
bool options_run_nothing(const Options *options);

// The compilation mode that they come to.
Str options_mode(const Options *options);

#endif
