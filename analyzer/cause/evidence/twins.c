// A log may show a change in some actions while only an action cache shows it in the others, and
// one option may show as a changed command here and a changed environment there.
// Once they are put down to the same thing, they are one cause.
#include "evidence.h"

static void merge_into_twin(const Scope *scope, void *context) {
    Cause *cause = scope->cause;
    // Until it has changes, its subject is only a count of actions.
    bool named = scope_is_opaque(scope) && cause->changes.count;
    vec_each (twin, &scope->inquiry->report->causes) {
        if (twin == cause || !twin->title)
            continue;
        bool same_option =
            str_starts(str(cause->title), "Option") && strcmp(twin->title, cause->title) == 0;
        if (same_option ||
            (named && twin->kind == cause->kind && strcmp(twin->subject, cause->subject) == 0)) {
            inquiry_merge(scope->inquiry, cause, twin);
            twin->shares.count = 0;
            *(bool *)context = true;
            return;
        }
    }
}

void twins_step(Inquiry *inquiry) {
    bool merged = false;
    if (inquiry->after->facts.has_options)
        each_cause(inquiry, merge_into_twin, &merged);
    if (merged)
        inquiry_tally(inquiry);
}
