// From the operands of `bzwhy` to Runs: files, recorded builds such as @3, or with none at all,
// the last recorded build that ran anything.
#ifndef BZWHY_CLI_OPERANDS_H
#define BZWHY_CLI_OPERANDS_H

#include "bzwhy/docker/docker.h"
#include "bzwhy/history/history.h"
#include "bzwhy/read/read.h"

typedef struct {
    Run *runs; // oldest first
    size_t count;
    Pool pool;
    DockerCopies copies;
    Evidence evidence;
    bool uses_history;
    History history;
    Runs recalled;
    const HistoryEntry *chosen; // for want of any operand
    Contents kept;
} Operands;

// Close it whether or not this succeeds. It must not move in between.
bool operands_open(Operands *operands, EvidenceRequest request, Error *error);
void operands_close(Operands *operands);

// Gives the engine what there is besides the Runs.
void operands_inform(Operands *operands, ExplainOptions *options);

// Why the Runs are not all that the user asked about, or NULL.
const char *operands_missing(const Operands *operands);

// Says which build was taken, where the user may have had another in mind. It follows
// operands_inform, which masks the command.
void operands_note_choice(const Operands *operands);

#endif
