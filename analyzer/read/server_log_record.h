// The framing of the server's log.
#ifndef BZWHY_READ_SERVER_LOG_RECORD_H
#define BZWHY_READ_SERVER_LOG_RECORD_H

#include <stdint.h>

#include "bzwhy/base/str.h"

typedef struct {
    int64_t millis; // since 1970
    int64_t thread;
    Str method;
    Str message; // with its further lines, and without the last line's end
} LogRecord;

// Takes the next whole record, passing over whatever precedes it.
bool log_record_take(Str *text, LogRecord *record);

// Takes at most 15 digits. False if there is none.
bool log_record_take_number(Str *text, int64_t *number);

#endif
