// Any thread may call these.
#ifndef BZWHY_SYSTEM_NOTES_H
#define BZWHY_SYSTEM_NOTES_H

#include "bzwhy/system/system.h"

bool notes_find_hash(SystemNotes *notes, uint64_t key, uint64_t *hash);
void notes_add_hash(SystemNotes *notes, uint64_t key, uint64_t hash);
// Writes the hashes down, if enough are new to be worth it.
void notes_save_hashes(SystemNotes *notes);

void notes_save_listing(SystemNotes *notes, uint64_t key, Str listing);
bool notes_load_listing(SystemNotes *notes, uint64_t key, Text *listing);

#endif
