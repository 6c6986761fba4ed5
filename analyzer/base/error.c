#include "bzwhy/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void compose(Error *error, const char *reason,
                                                          const char *format, va_list arguments) {
    // The reason and the arguments may point into the message being replaced.
    Error composed;
    vsnprintf(composed.message, sizeof composed.message, format, arguments);
    size_t size = strlen(composed.message);
    size_t room = sizeof composed.message - size;
    if (*reason && room > sizeof ": ")
        snprintf(composed.message + size, room, ": %.*s", (int)(room - sizeof ": "), reason);
    *error = composed;
}

void error_write(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, "", format, arguments);
    va_end(arguments);
}

void error_write_errno(Error *error, const char *format, ...) {
    int code = errno;
    va_list arguments;
    va_start(arguments, format);
    compose(error, strerror(code), format, arguments);
    va_end(arguments);
    errno = code;
}

void error_write_prefix(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}
