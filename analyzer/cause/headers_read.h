// Which files the compiles that ran really read, where the output base still knows.
#ifndef BZWHY_CAUSE_HEADERS_READ_H
#define BZWHY_CAUSE_HEADERS_READ_H

#include "bzwhy/read/includes.h"
#include "inquiry.h"

typedef struct {
    Includes includes;
    List *groups; // for each spawn
    bool *known;
} HeadersRead;

HeadersRead headers_read_find(const Inquiry *inquiry);
void headers_read_close(HeadersRead *reads);

// From a word for each finding, fills one for each spawn: the bits of the files that it did not
// read.
void headers_read_sift(const Inquiry *inquiry, const HeadersRead *reads, const uint64_t *bits,
                       uint64_t *unread);

#endif
