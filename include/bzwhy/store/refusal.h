// Why the store last refused a result to a system (guard.h). It is noted at the lookup, since an
// action that then fails uploads nothing.
#ifndef BZWHY_STORE_REFUSAL_H
#define BZWHY_STORE_REFUSAL_H

#include "bzwhy/store/store_serve.h"
#include "bzwhy/system/differences.h"

// In place of a time: when the build that uploaded the action's result began.
#define REFUSAL_SINCE_UPLOAD INT64_MIN

void refusal_note(Store *store, const StoreSpace *space, const Digest *key,
                  const FileDifferences *files);

// None if there was no refusal from `since` on. They point into `buffer`.
FileDifferences refusal_find(Store *store, Str prefix, const Digest *key, int64_t since,
                             Text *buffer);

#endif
