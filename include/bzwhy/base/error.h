// A function that can fail takes an Error last, and returns false (or NULL) after filling it with
// one line for the user: what failed, where, and what to do about it.
#ifndef BZWHY_BASE_ERROR_H
#define BZWHY_BASE_ERROR_H

#include <stdbool.h>

typedef struct {
    char message[1024];
} Error;

__attribute__((format(printf, 2, 3))) void error_write(Error *error, const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_write_errno(Error *error, const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_write_prefix(Error *error, const char *format,
                                                              ...);

// Macros, so that static analysis sees the false in `return error_set(...)`.
static inline bool error_failed(void) {
    return false;
}
#define error_set(...) (error_write(__VA_ARGS__), error_failed())
// Appends ": " and the text for errno.
#define error_errno(...) (error_write_errno(__VA_ARGS__), error_failed())
// Puts context and ": " before the message that is already there.
#define error_prefix(...) (error_write_prefix(__VA_ARGS__), error_failed())

#endif
