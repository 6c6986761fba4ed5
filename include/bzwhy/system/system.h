// A system is the tools, headers and libraries that a build finds outside its workspace. Bazel
// hashes none of them, so two systems compute the same action keys. This folder decides whether a
// cached result holds for a system:
//
//   survey.h   lists and hashes files, on this machine or in a container
//   system.h   remembers the answers for as long as a build lasts
//   footprint.h    knows which files stand behind an action, and compares them
//
// Files are compared by content, so systems that installed the same things are equal.
#ifndef BZWHY_SYSTEM_SYSTEM_H
#define BZWHY_SYSTEM_SYSTEM_H

#include "bzwhy/base/files.h"

// What outlasts a build, in a folder of its own that may be lost at any time: the hashes of files,
// and the lists of files that tell how an earlier system differed.
typedef struct SystemNotes SystemNotes;

// Their share of a cache's size. A tiny cache does without.
static inline uint64_t system_notes_room(uint64_t cache_size) {
    return cache_size < 32 << 20 ? 0 : cache_size < 512 << 20 ? cache_size / 32 : 16 << 20;
}

SystemNotes *system_notes_open(const char *directory, uint64_t room);
void system_notes_close(SystemNotes *notes);

typedef struct System System;

System *system_open_local(SystemNotes *notes);
// A system that answers over a socket, once it has one. It may lie, so it shares what is known of
// files only with those of the same `scope`. Systems of one `machine` differ only in their files.
System *system_open_remote(SystemNotes *notes, Str scope, Str machine);
void system_close(System *system);

// Takes over a socket of survey_socket.h, in place of the last one. Never waits.
void system_connect(System *system, int fd);
// Whether a remote system can no longer be asked. Never waits.
bool system_is_gone(System *system);

// One thread at a time uses a system, and may wait for its files. What was seen before `since`
// (microseconds since 1970) is looked at again. Returns false, after a short wait at most, if
// another thread is slow to leave.
bool system_enter(System *system, int64_t since);
void system_leave(System *system);

// Looks at the usual places ahead of need.
void system_prepare(System *system);

#endif
