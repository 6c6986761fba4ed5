// Why a recorded build fetched repositories again. See history/repositories.h.
#ifndef BZWHY_RECORD_REFETCHES_H
#define BZWHY_RECORD_REFETCHES_H

#include "bzwhy/record/queue.h"

// As the build begins. Another process, with another environment, may take the job in.
void refetches_prepare(History *history, Job *job);

void refetches_record(History *history, const Job *job, Build *build);

// Those that the job would cause, were it run.
Refetches refetches_predict(History *history, const Job *job);

#endif
