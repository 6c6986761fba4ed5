// How a cache holds published builds: as ordinary entries under PREFIX/.builds, so that its limits,
// recovery, tokens and upstream apply to them unchanged.
//
//   cas/DIGEST   a part (published.h)
//   ac/ID        a result whose outputs are a build's parts, and whose log is its Abstract
//   ac/CATALOG   a result whose log is the newest Abstracts, one to a line, as zstd. It is how
//                servers that share an upstream learn of each other's builds
#ifndef BZWHY_TEAM_ENTRY_H
#define BZWHY_TEAM_ENTRY_H

#include "bzwhy/model/fleet.h"
#include "bzwhy/store/store.h"
#include "bzwhy/team/published.h"

enum { CATALOG_LIMIT = 64 << 20 }; // once decompressed

// What a server answers besides a StorePresence: only its upstream could tell.
enum { PRESENCE_UNKNOWN = 9 };

Digest entry_catalog_key(void);

// Each appends a result. `sizes` has one for each part.
void entry_pack_build(const Abstract *abstract, Str line, const Indexes *sizes, Text *result);
void entry_pack_catalog(Str lines, Text *result);

// These append what was packed, and return false if the result is no such thing.
bool entry_unpack_build(Str result, Text *line);
bool entry_unpack_catalog(Str result, Text *lines);

// Appends the blob, or at least more than PUBLISHED_BYTE_LIMIT of it.
typedef bool PartLoader(void *context, const Digest *digest, Text *bytes, Error *error);

// Reads the build's parts into `published`, fresh from published_init. `sizes` gains theirs.
bool entry_load_parts(const Abstract *abstract, PartLoader *load, void *context,
                      Published *published, Indexes *sizes, Error *error);

#endif
