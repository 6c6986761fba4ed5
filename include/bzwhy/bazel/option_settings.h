// Options compared by what they come to: the last value of most, and the whole list of those that
// accumulate, such as --copt.
#ifndef BZWHY_BAZEL_OPTION_SETTINGS_H
#define BZWHY_BAZEL_OPTION_SETTINGS_H

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/option_reach.h"

typedef struct {
    const char *key; // the option's name; for --define, with the variable's
    const char *name;
    OptionReach reach;
    Strings before, after; // the options' texts
} Setting;

typedef VEC(Setting) Settings;

// Appends the settings that differ and may reach an action. Those that set variables are left out:
// what they come to depends on the shell.
void settings_compare(const Facts *before, const Facts *after, Arena *arena, Settings *settings);
void settings_close(Settings *settings);

// Appends the texts that are in `texts` and not in `others`.
void setting_list_missing(const Strings *texts, const Strings *others, Strings *missing);

// Whether both go between the same two values, in either direction.
bool setting_same_change(const Setting *a, const Setting *b);

// "Option removed: --copt=-march=ivybridge"
const char *setting_title(const Setting *setting, Arena *arena);

#endif
