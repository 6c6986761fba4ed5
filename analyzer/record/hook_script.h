// The text of the hook, and of the lines that bzwhy adds to a workspace's own wrapper instead.
// Committed copies of both are about, so whatever a release wrote must be recognised for good.
#ifndef BZWHY_RECORD_HOOK_SCRIPT_H
#define BZWHY_RECORD_HOOK_SCRIPT_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"

const char *hook_script_whole(Arena *arena);

// Whether the script hands over to bzwhy.
bool hook_script_is_ours(Str script);
// Whether bzwhy wrote all of it.
bool hook_script_is_unedited(Str script, Arena *arena);
// Whether it runs tools/bazel.wrapped, where the first release moved the workspace's own wrapper.
bool hook_script_wraps(Str script);

// These append the edited script, or give the reason why it is not safe to edit.
bool hook_script_add(Str script, Text *edited, Error *error);
bool hook_script_remove(Str script, Text *edited, Error *error);

#endif
