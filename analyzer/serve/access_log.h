// One line for each request, in the Common Log Format. A thread of its own writes them, so a slow
// file or a stopped pipe costs lines, not requests.
#ifndef BZWHY_SERVE_ACCESS_LOG_H
#define BZWHY_SERVE_ACCESS_LOG_H

#include <stdint.h>

#include "bzwhy/base/str.h"

typedef struct AccessLog AccessLog;

AccessLog *access_log_open(int fd);
void access_log_add(AccessLog *log, const char *peer, const char *user, const char *method,
                    Str path, int status, uint64_t bytes);
void access_log_close(AccessLog *log);

#endif
