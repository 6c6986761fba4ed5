// A workspace status file changed.
#include "../describe.h"
#include "bzwhy/bazel/paths.h"

void stamp_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    vec_each (finding, &scope->findings)
        say_change(scope, *finding);
    cause->changes_told = true;
    cause->subject = path_base(str(cause->changes.items[0].name)).data;
    cause->title =
        say(inquiry, "Build stamp changed: %s, read by %s", cause->subject, scope_name(scope));
    if (stamp_is_volatile(str(cause->subject)))
        say_detail(scope, "It holds BUILD_TIMESTAMP. Bazel ignores it between incremental builds, "
                          "but it is part of the cache key, so a clean build never gets a hit.");
    else
        say_detail(scope, "It holds BUILD_USER, BUILD_HOST and the STABLE_ values that "
                          "--workspace_status_command prints, such as the commit.");
    cause->fix.text = "Stamp only releases. A rule with stamp = 1 ignores this option: change it "
                      "to -1, or have --workspace_status_command print constants.";
    say_bazelrc(scope, "build", "--nostamp", "");
}

bool stamp_is_volatile(Str path) {
    return str_is_one_of(path_base(path),
                         "volatile-status.txt build-info-volatile.h volatile_file.h");
}
