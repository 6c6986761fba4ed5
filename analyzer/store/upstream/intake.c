// Stores what the upstream sends, which is checked like any upload.
#include "tier.h"

typedef struct {
    Store *store;
    const Address *address;
    StoreUpload *upload;
    StoreOutcome outcome;
    Error error;
} Intake;

static bool take_in(void *context, Str bytes, uint64_t size) {
    Intake *intake = context;
    if (!intake->upload) {
        StoreTarget target = {.space = intake->address->space,
                              .digest = intake->address->digest,
                              .is_result = intake->address->is_result,
                              .from_upstream = true,
                              .size = size};
        intake->outcome =
            store_upload_begin(intake->store, &target, &intake->upload, &intake->error);
    }
    if (intake->outcome == STORE_OK)
        intake->outcome = store_upload_write(intake->upload, bytes, &intake->error);
    return intake->outcome == STORE_OK;
}

static RemoteOutcome end_intake(Intake *intake, RemoteOutcome outcome, Error *error) {
    if (outcome == REMOTE_OK && take_in(intake, str(""), 0))
        intake->outcome = store_upload_finish(intake->upload, true, &intake->error);
    store_upload_close(intake->upload);
    if (intake->outcome != STORE_INVALID)
        return intake->outcome == STORE_OK ? outcome : REMOTE_ABANDONED;
    error_set(error, "its copy of %s is damaged", digest_hex(&intake->address->digest).text);
    return REMOTE_REJECTED;
}

RemoteOutcome intake_blob(Upstream *upstream, CURL *curl, const Address *address, bool is_named,
                          Error *error) {
    bool apart;
    RemoteOutcome outcome =
        remote_keeps_apart(&upstream->remote, curl, &address->space, &apart, error);
    if (outcome != REMOTE_OK || lookup_has_blob(upstream->store, &address->space, &address->digest))
        return outcome;
    if (!is_named && !apart)
        return REMOTE_MISSING;
    Intake intake = {.store = upstream->store, .address = address};
    return end_intake(&intake,
                      remote_get(&upstream->remote, curl, address, take_in, &intake, error), error);
}

RemoteOutcome intake_result(Store *store, const Address *address, Str result, Error *error) {
    Intake intake = {.store = store, .address = address};
    take_in(&intake, result, result.size);
    return end_intake(&intake, REMOTE_OK, error);
}
