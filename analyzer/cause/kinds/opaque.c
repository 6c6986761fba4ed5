// Something changed of which the evidence holds only a hash, or Bazel's word for it.
#include "../describe.h"

static const char *const get_a_log = "To see what changed, record execution logs: `bzwhy --help` "
                                     "says how, and `bzwhy init` records every build.";

static void describe_hidden_key(const Scope *scope) {
    Cause *cause = scope->cause;
    cause->title = say(scope->inquiry, "Cache key changed, though nothing in the log did: %s",
                       scope_name(scope));
    say_detail(scope, "Bazel versions compute keys differently. Scrubbing and path mapping change "
                      "them too, without showing in a log.");
    cause->fix.text = "Pin one Bazel version in .bazelversion, and use the same remote options "
                      "everywhere.";
}

void opaque_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    cause->subject = scope_name(scope);
    if (cause->kind == CAUSE_UNKNOWN &&
        !(inquiry->after->lacks & (LACKS_COMMANDS | LACKS_INPUTS))) {
        describe_hidden_key(scope);
        return;
    }
    const char *what = cause->kind == CAUSE_FLAG     ? "Command"
                       : cause->kind == CAUSE_ENV    ? "Environment"
                       : cause->kind == CAUSE_INPUTS ? "Files"
                                                     : "Something";
    cause->title = say(inquiry, "%s changed: %s", what, scope_name(scope));
    say_detail(scope, "This %s cannot show %s.", inquiry->after->format,
               cause->kind == CAUSE_FLAG  ? "which argument it was"
               : cause->kind == CAUSE_ENV ? "which variable it was; most often it is PATH"
               : cause->kind == CAUSE_INPUTS
                   ? "which files"
                   : "whether it was the command, the environment or a file");
    cause->fix.text = get_a_log;
}
