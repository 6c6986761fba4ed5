// From the operands of `bzwhy` to Runs: files, builds of the history such as @3, an output base,
// or with none at all, the last build of this workspace.
#ifndef BZWHY_CLI_OPERANDS_H
#define BZWHY_CLI_OPERANDS_H

#include "bzwhy/docker/docker.h"
#include "bzwhy/history/history.h"
#include "bzwhy/read/read.h"

typedef enum { USE_TO_SHOW, USE_TO_EXPLAIN, USE_TO_EXPLAIN_WITH_SECRETS } OperandUse;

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
bool operands_open(Operands *operands, EvidenceRequest request, OperandUse use, Error *error);
void operands_close(Operands *operands);

// Gives the engine what there is besides the Runs.
void operands_inform(Operands *operands, ExplainOptions *options);

// Why the Runs are not all that the user asked about, or NULL.
const char *operands_missing(const Operands *operands);

// Says which build was taken, where the user may have had another in mind. It follows
// operands_inform, which masks the command.
void operands_note_choice(const Operands *operands);

#endif
