// Bytes as one zstd frame, whose checksum finds damage.
#ifndef BZWHY_BASE_PACKED_H
#define BZWHY_BASE_PACKED_H

#include "bzwhy/base/text.h"

void packed_add(Text *packed, Str plain);

// Appends what the frame holds. False if it is damaged, or holds more than `limit` bytes.
bool packed_expand(Str packed, size_t limit, Text *plain);

#endif
