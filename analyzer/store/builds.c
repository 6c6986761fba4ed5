#include "bzwhy/store/builds.h"

#include "bzwhy/base/units.h"
#include "internal.h"

void store_keep_result(Store *store, const StoreSpace *space, const Digest *key) {
    Key result = lookup_key(store, space, KIND_RESULT, key);
    Text bytes = {0};
    Digests blobs = {0};
    int64_t now = units_now_micros();
    if (lookup_touch(store, result, now, false) &&
        lookup_load(store, result, key, STORE_RESULT_LIMIT, &bytes))
        result_list_blobs(store, space, text_str(&bytes), true, &blobs);
    vec_each (blob, &blobs)
        lookup_touch_blob(store, space, lookup_key(store, space, KIND_GRANT, blob).tag, now, false);
    vec_close(&blobs);
    text_close(&bytes);
}
