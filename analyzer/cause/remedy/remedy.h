// Decides what to do about a changed setting, once the evidence has said which it is.
//
// An rc line is a promise: it must prevent this rebuild, and change nothing else that the user
// wants. It holds for everybody and for good, so it is given only for a setting that was left out
// by accident, or that a project sets once for all. Everything else gets words.
#ifndef BZWHY_CAUSE_REMEDY_REMEDY_H
#define BZWHY_CAUSE_REMEDY_REMEDY_H

#include "../evidence/evidence.h"
#include "bzwhy/rules/purpose.h"

typedef enum { SHIFT_ADDED = 1, SHIFT_DROPPED = 2, SHIFT_REPLACED = 3 } Shift;

// Where the options were given.
typedef enum {
    GIVEN_UNKNOWN,
    GIVEN_IN_RC,           // on lines that both commands read, so the file changed
    GIVEN_FOR_ONE_COMMAND, // on a line such as `test`, which only one of them reads
    GIVEN_TYPED,
} Given;

// An option as it would go into an rc file.
typedef struct {
    const char *prefix, *value; // only the value needs quoting
} Pin;

// The options behind a diagnosis, whether they are on record or inferred.
typedef struct {
    Shift shift;
    Given given;
    Purpose safest, least_safe;
    bool for_tests;
    bool accumulates; // typed as well as pinned, it would arrive twice
    VEC(Pin) pins;    // of the side that has them
} Setting;

// How the builds before this one used the setting. Its two sides are "then" and "now".
typedef struct {
    uint32_t switches;   // from one side to the other, this build's included
    uint32_t now_before; // earlier builds on this build's side
    uint32_t streak;     // builds in a row on the other side, just before this one
    uint32_t others;     // builds with yet another value
    bool by_command;     // commands are on record, and none was used on both sides
} Habit;

// decide.c
void remedy_decide(const Group *group, Diagnosis *diagnosis);

// setting.c. False if the diagnosis names none.
bool setting_find(const Group *group, const Diagnosis *diagnosis, Setting *setting);

// habit.c
Habit habit_find(const Group *group, const Diagnosis *diagnosis);

// search_path.c. For a PATH or LD_LIBRARY_PATH that came from the shell.
void search_path_remedy(const Group *group, Diagnosis *diagnosis);

#endif
