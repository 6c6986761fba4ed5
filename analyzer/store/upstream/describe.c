// Fetches the Action and Command behind a result, which `bzwhy cache misses` compares.
#include "tier.h"

// A record names its Command only if the Action came first, and that name keeps both from eviction.
static void store_again(Store *store, const Address *address) {
    Text buffer = {0}, result = {0};
    Record record;
    StoreBody body;
    Key key = lookup_key(store, &address->space, KIND_RESULT, &address->digest);
    if (lookup_open(store, key, &address->digest, lookup_patiently(&buffer), &record, &body) ==
            STORE_OK &&
        record.head.flags & RECORD_FETCHED && !record.head.command &&
        body_load(&body, STORE_RESULT_LIMIT, &result)) {
        StoreTarget target = {.space = address->space,
                              .digest = address->digest,
                              .is_result = true,
                              .from_upstream = true,
                              .is_rewrite = true,
                              .stored = record.head.stored};
        upload_whole(store, target, text_str(&result), &(Error){0});
    }
    store_body_close(&body);
    text_close(&buffer);
    text_close(&result);
}

RemoteOutcome describe_result(Upstream *upstream, CURL *curl, const Address *result, Error *error) {
    Address blob = {.space = result->space, .digest = result->digest};
    RemoteOutcome outcome = intake_blob(upstream, curl, &blob, false, error);
    if (outcome != REMOTE_OK ||
        !result_find_command(upstream->store, &result->space, &result->digest, &blob.digest))
        return outcome;
    outcome = intake_blob(upstream, curl, &blob, false, error);
    if (outcome == REMOTE_OK)
        store_again(upstream->store, result);
    return outcome;
}
