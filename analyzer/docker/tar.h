// As much of tar as the Engine API's file transfers need.
#ifndef BZWHY_DOCKER_TAR_H
#define BZWHY_DOCKER_TAR_H

#include <stdint.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"

enum { TAR_FILE = '0', TAR_SYMLINK = '2', TAR_DIRECTORY = '5' };

// Everything belongs to root, with mode 755. `contents` is a link's target. Names are short.
void tar_add(Text *tar, char type, const char *name, Str contents);
void tar_finish(Text *tar);

// Unpacks an untrusted archive of one file or folder, as it streams by. Only plain files and
// folders are made, private to the user. Zero all but `destination`, the new path of that entry.
typedef struct {
    const char *destination;
    Text link; // the target, if the entry is a symbolic link

    Text header, extension; // the block so far; and the last extended header
    char type;
    bool has_file;
    int file;
    uint64_t left, padding, total, entries;
} Unpacker;

bool unpacker_write(Unpacker *unpacker, Str bytes, Error *error);
void unpacker_close(Unpacker *unpacker);

#endif
