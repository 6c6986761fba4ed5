// Takes a profile apart into its header and its events, however the JSON is laid out.
#ifndef BZWHY_READ_PROFILE_JSON_H
#define BZWHY_READ_PROFILE_JSON_H

#include <profile.pb-c.h>

#include "bzwhy/read/stream.h"
#include "json_proto.h"

typedef struct {
    Stream *stream;
    JsonProto *json;
    Arena arena; // holds what was last returned
    bool whole;  // the list of events was closed
} ProfileJson;

// Moves to the first event. `*header` is NULL if there is none, as before Bazel 1. Close it whether
// or not this succeeds.
bool profile_json_open(ProfileJson *profile, Stream *stream, const Profile__Header **header);
void profile_json_close(ProfileJson *profile);

// NULL at the end. An event that is malformed is passed over.
const Profile__Event *profile_json_next(ProfileJson *profile);

#endif
