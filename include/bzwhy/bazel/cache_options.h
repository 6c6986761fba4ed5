// What Bazel's options say about its caches.
#ifndef BZWHY_BAZEL_CACHE_OPTIONS_H
#define BZWHY_BAZEL_CACHE_OPTIONS_H

#include "bzwhy/model/build.h"

// From this version on, turning a cache on or off discards every local result.
enum { VERSION_WITH_CACHE_SALT = 900 };

#define CACHE_FLAGS "disk_cache remote_cache remote_executor"

// The option in force for one of these flags, unless its value turns it off; or NULL.
const Option *cache_options_find(const Options *options, const char *names);

// Whether there is a disk cache, a remote cache or an executor.
bool cache_options_in_use(const Options *options);

// The option that says which outputs of a hit are downloaded, or NULL.
const Option *cache_options_download_choice(const Options *options);
bool cache_options_download_all(const Options *options, int version);

// The option that keeps a build from uploading its results, or NULL.
const Option *cache_options_upload_ban(const Options *options);

// The option that keeps a build from using any cache's results, or NULL.
const Option *cache_options_read_ban(const Options *options);

// How long Bazel trusts a cache to keep the outputs that it did not download.
int64_t cache_options_ttl_millis(const Options *options);

// A relative path is taken from the workspace. So is "$HOME/x", as rc files expand no variables.
bool cache_options_is_in_workspace(const Option *disk_cache);

#endif
