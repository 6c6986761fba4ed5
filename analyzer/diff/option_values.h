// Joins options with their values, so that `-src a.go` is one argument and not a repeated `-src`.
#ifndef BZWHY_DIFF_OPTION_VALUES_H
#define BZWHY_DIFF_OPTION_VALUES_H

#include "bzwhy/rules/rule_set.h"
#include "tables.h"

// Start with only `diff` set.
typedef struct {
    Diff *diff;
    const ActionType *type; // of the commands at hand
    uint32_t stamp;         // stands for that type in `takes_value`
    Indexes takes_value;    // by word: twice the stamp, plus one if it does
    Map joined_by_pair;
    Text text;
} OptionValues;

void option_values_use(OptionValues *values, Id mnemonic);
void option_values_close(OptionValues *values);

bool option_takes_value(OptionValues *values, Id word);

// Replaces `joined` with the arguments that `words` make.
void option_values_join(OptionValues *values, List words, Indexes *joined);

#endif
