// Why a cache lacked a result that an earlier build had made, where it was not evicted.
#include "bzwhy/bazel/option.h"
#include "recall.h"

static const Option *find_upload_ban(const Facts *facts) {
    const Option *ban = NULL;
    vec_each (option, &facts->options) {
        Str value;
        if (str_is(option_split(str(option->text), &value), "remote_upload_local_results"))
            ban = str_is_one_of(value, "0 false no") ? option : NULL;
    }
    return ban;
}

void recall_upload(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Facts *then = recall_baseline(scope);
    if (!recall_is_unchanged(scope) || !inquiry->uses_cache || !then || scope_is_tests(scope))
        return;
    const Action *action = &inquiry->report->actions.items[scope->spawns.items[0]];
    const Option *ban = find_upload_ban(then);
    const char *prefix = inquiry->after->facts.values[FACT_OWN_CACHE];
    const char *old_prefix = then->values[FACT_OWN_CACHE];
    if (!ban && !prefix)
        return;
    const char *subject = ban ? ban->text : cause->subject;
    inquiry_reset_cause(cause, CAUSE_SAME_KEY);
    cause->subject = subject;
    cause->title = "Never uploaded to the cache";
    if (ban) {
        say_detail(scope, "The build that last ran them had %s, from %s.", ban->text,
                   ban->section && ban->source ? ban->source : "the command line");
        cause->fix.text = "Remove that option, or have a build that may upload fill the cache.";
    } else if (old_prefix && strcmp(old_prefix, prefix) != 0) {
        cause->title = "Uploaded under another prefix of the cache";
        say_detail(scope, "They are under \"/%s\", and this build looked under \"/%s\".",
                   old_prefix, prefix);
        cause->fix.text =
            "Give every build the same --remote_cache URL, unless their compilers differ.";
    } else if (old_prefix) {
        cause->title = "Never uploaded to the cache, or purged from it";
        say_detail(scope, "The earlier build used this cache, and it has evicted none of these.");
        cause->fix.text = "Look for upload warnings from Bazel, and at `bzwhy cache status`.";
    } else {
        say_detail(scope, action->baseline->key || !then->has_options
                              ? "The earlier build used another cache, or could not reach this one."
                              : "The earlier build used no cache.");
        cause->fix.text = "Put --remote_cache in .bazelrc, so that every build uses it.";
    }
    const Facts *now = &inquiry->after->facts;
    const Facts *loss = timeline_find_loss(recall_timeline(inquiry), then, now);
    if (loss && facts_same_place(then, now))
        say_detail(scope, "Bazel had no copy of its own, since %s.",
                   facts_value_is(loss, FACT_OUTPUT_BASE_STATE, "cleaned")
                       ? "`bazel clean` had run"
                       : "the output base was lost");
}
