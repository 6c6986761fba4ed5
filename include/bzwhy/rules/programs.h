// The programs that a spawn looks for on its PATH, as far as its command shows them.
#ifndef BZWHY_RULES_PROGRAMS_H
#define BZWHY_RULES_PROGRAMS_H

#include "bzwhy/model/run.h"

// The first that is not part of every Unix system; empty if there is none.
Str spawn_foreign_program(const Run *run, const Spawn *spawn);

#endif
