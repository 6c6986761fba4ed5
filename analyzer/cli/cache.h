// The subcommands of `bzwhy cache`.
#ifndef BZWHY_CLI_CACHE_H
#define BZWHY_CLI_CACHE_H

#include "cli.h"
#include "report.h"

typedef struct {
    const char *directory;
    const char *prefix;                 // or NULL
    int64_t older_millis, since_millis; // or -1
    bool json, read_only;
    ReportOptions report;
    char **operands; // after the subcommand's name
    int operand_count;
} CacheArguments;

// Each returns the exit status.
int cache_verify(const CacheArguments *arguments);
int cache_purge(const CacheArguments *arguments);
int cache_import(const CacheArguments *arguments);
int cache_token(const CacheArguments *arguments);

#endif
