// Protocol buffers.
#include "bzwhy/rules/rule_set.h"

static const ActionType actions[] = {
    {.mnemonic = "GenProto", .options = "protocopt"},
    {0},
};

const RuleSet protobuf_rules = {.actions = actions};
