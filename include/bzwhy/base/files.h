// Whole-file and directory helpers. What they create is private to the user (0600, 0700).
#ifndef BZWHY_BASE_FILES_H
#define BZWHY_BASE_FILES_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

typedef enum { FILES_CACHE, FILES_STATE } FilesHome;

// bzwhy's folder under $XDG_CACHE_HOME or $XDG_STATE_HOME. It is not created.
char *files_home(FilesHome home, Arena *arena, Error *error);
bool files_make_directories(const char *path, Error *error);

// Appends the file to `contents`. A file of more than `limit` bytes is an error.
bool files_read(const char *path, size_t limit, Text *contents, Error *error);

// For reading. -1 for all but a plain file, so that no pipe or device can hold us up.
int files_open_plain(const char *path);
// files_read for such a file, where it need not be there.
bool files_read_plain(const char *path, size_t limit, Text *contents);
// The same as a string, which is empty on failure.
Str files_contents(const char *path, size_t limit, Arena *arena);
// No more than the first `size` bytes, as a string.
Str files_start(const char *path, size_t size, Arena *arena);

// When a file or link was last written, in milliseconds since 1970; 0 if it is missing.
int64_t files_modified(const char *path);
// The same of the regular file that `path` leads to; 0 for anything else.
int64_t files_plain_modified(const char *path);

// Retries short writes. On failure errno says why.
bool files_write_all(int fd, const void *data, size_t size);

// Readers, and a restart after a crash, see the old contents or the new, never a mixture.
bool files_replace(const char *path, Str contents, Error *error);

// Appends the sorted names in a directory, without "." and "..".
bool files_list(const char *path, Arena *arena, Strings *names, Error *error);

// The next program of this name in `*folders`, a PATH, which it advances. NULL if there is none.
const char *files_search_path(Str *folders, const char *name, Arena *arena);

// Follows no links. A missing path is no error.
bool files_remove_tree(const char *path, Error *error);

#endif
