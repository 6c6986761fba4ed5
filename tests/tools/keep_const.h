// From glibc 2.43 on, a search in a const string gives a const pointer. Included before every file,
// this makes an older glibc do the same, so that its compiler finds what the newer one would.
#ifndef BZWHY_TESTS_KEEP_CONST_H
#define BZWHY_TESTS_KEEP_CONST_H

#include <string.h>

#define KEEP_CONST(type, haystack, found)                                                          \
    _Generic(1 ? (haystack) : (void *)1, const void * : (const type *)(found), default : (found))

#ifndef strchr
#define memchr(s, c, size) KEEP_CONST(void, s, memchr(s, c, size))
#define strchr(s, c) KEEP_CONST(char, s, strchr(s, c))
#define strrchr(s, c) KEEP_CONST(char, s, strrchr(s, c))
#define strpbrk(s, set) KEEP_CONST(char, s, strpbrk(s, set))
#define strstr(s, part) KEEP_CONST(char, s, strstr(s, part))
#endif

#endif
