// Rust.
#include "bzwhy/rules/rule_set.h"

const RuleSet rust_rules = {.mnemonic_starts = "Rust"};
