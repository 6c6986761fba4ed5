// Keeps track of which values came from the shell; see predict/shell.h.
#ifndef BZWHY_RECORD_SHELL_MARKS_H
#define BZWHY_RECORD_SHELL_MARKS_H

#include "bzwhy/record/queue.h"

// Marks the variables that the job's options let through.
void shell_marks_add(Job *job);

// Moves into the history those of the job's marks that the run bears out.
void shell_marks_keep(History *history, const Job *job, const Run *run);

#endif
