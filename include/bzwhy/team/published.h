// The format of a published build: a chain of parts, each of which holds what a build adds to the
// one before it. A TensorFlow-sized build takes megabytes alone, and a tenth of that after another.
//
// A part is a codec file (history/codec.h) named "bzwhy published 1", whose strings are numbered on
// from the previous part's. It holds, as a snapshot would:
//
//   the snapshot format's version, and the build's facts
//   files whose contents changed; they keep their index, so the sets that hold them need no change
//   new files, runfiles trees and sets
//   the symlinks, unless they are as before
//   each spawn, without what it shares with a spawn of the previous part
//
// Whoever has a write token can publish any bytes, so reading trusts none.
#ifndef BZWHY_TEAM_PUBLISHED_H
#define BZWHY_TEAM_PUBLISHED_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

// For a whole chain. The first also holds for its bytes as they are stored.
enum {
    PUBLISHED_BYTE_LIMIT = 128 << 20, // once decompressed
    PUBLISHED_PART_LIMIT = 16,
    PUBLISHED_SPAWN_LIMIT = 1000000,
    PUBLISHED_WORD_LIMIT = 128 << 20, // arguments, variables and outputs
};

// The state after some parts.
typedef struct {
    Run tables; // with the last part's spawns and facts
    Indexes strings;
    size_t parts;
    uint64_t bytes, words; // read so far
} Published;

void published_init(Published *published, Pool *pool);
void published_close(Published *published);

// After a failure it can only be closed.
bool published_read(Published *published, Str part, Error *error);

// Fills `run`, fresh from run_init on the same pool, with the last part's build.
void published_extract(const Published *published, Run *run);

// Whether `run` is better stored as a further part than as a chain of its own.
bool published_suits(const Published *published, const Run *run);

// Appends the part that adds `run`. Afterwards `published` can only be closed. Fails for a build
// that is beyond the limits.
bool published_write(Published *published, const Run *run, Text *part, Error *error);

#endif
