// The system headers that a compile read, and the files that would hide them.
#ifndef BZWHY_SYSTEM_HEADERS_H
#define BZWHY_SYSTEM_HEADERS_H

#include <footprint.pb-c.h>

#include "parts.h"

// Both hold the Ids of PART_FILEs.
typedef struct {
    Indexes read;   // in the order of the .d file
    Indexes rivals; // the same names in other folders of the search path; most do not exist
} HeaderFiles;

void header_files_find(HeaderFiles *files, Parts *parts, const System__Headers *headers,
                       Str dependencies);
void header_files_close(HeaderFiles *files);

#endif
