// What every unit test and fuzzer includes.
#ifndef BZWHY_TESTS_SUPPORT_H
#define BZWHY_TESTS_SUPPORT_H

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// Passes, or fails with the message of the Error that `call` filled.
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            support_fail((error)->message, __FILE__, __LINE__);                                    \
    } while (0)

#define assert_contains(text, part) support_contains(text, part, __FILE__, __LINE__)

_Noreturn void support_fail(const char *message, const char *file, int line);
void support_contains(const char *text, const char *part, const char *file, int line);

// The path of `name` in a private directory that is removed at exit. Valid until then.
const char *support_path(const char *name);

// Writes support_path(name) and returns it.
const char *support_write(const char *name, Str contents);

// For fuzzers, which must not keep a path for each input.
void support_overwrite(const char *path, Str contents);

// Like str_cut, for a separator of several bytes.
Str support_cut(Str *rest, const char *separator);

// Splits at each space.
Strings support_words(const char *line, Arena *arena);

// The next number of a repeatable sequence, below `bound`.
uint32_t support_random(uint64_t *seed, uint32_t bound);

#endif
