// Python.
#include "bzwhy/rules/rule_set.h"

const RuleSet python_rules = {.lists = {[RUNTIME_LITTER] = ".pyc"}};
