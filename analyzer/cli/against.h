// `bzwhy --against NAME`. Both return the exit status.
#ifndef BZWHY_CLI_AGAINST_H
#define BZWHY_CLI_AGAINST_H

#include "operands.h"
#include "report.h"

// `operand` may be NULL.
int against_report(const char *name, const char *operand, ReportOptions *options);

// For plain `bzwhy`: reports only if the chosen build missed a bzwhy cache, and the builds that are
// published there say more than its own history. Otherwise it prints nothing, and returns -1.
int against_report_if_better(const Operands *operands, ReportOptions *options);

#endif
