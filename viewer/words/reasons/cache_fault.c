// A cache could have served these actions, and something on record kept it from that.
#include "../wording.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/cache_warning.h"
#include "bzwhy/bazel/option.h"

static const struct {
    const char *title, *fix;
} faults[] = {
    [CACHE_FAULT_OTHER] = {"The cache failed", "Look at the cache server's own log."},
    [CACHE_FAULT_DENIED] = {"The cache refused access",
                            "Give the build credentials that may read and write: in the URL, with "
                            "--remote_header, or from a --credential_helper."},
    [CACHE_FAULT_UNREACHABLE] = {"The cache could not be reached",
                                 "Check that its server is running, and the host and port in "
                                 "--remote_cache."},
    [CACHE_FAULT_TOO_LARGE] =
        {"The cache refused an output as too large",
         "Raise its size limit, such as `bzwhy serve --max-size`, or its proxy's."},
    [CACHE_FAULT_FULL] = {"The cache is full", "Give the cache more room."},
};

const char *say_cache_failure(const Wording *w, const Build *build) {
    CacheFault fault = cache_warning_fault(build->cache_warning);
    return say(w, "%s (%s), so the same actions will miss again. %s", faults[fault].title,
               say_brief(w, str(build->cache_warning), 70), faults[fault].fix);
}

static void say_failure(Wording *w, const Build *build) {
    CacheFault fault = cache_warning_fault(build->cache_warning);
    w->cause->subject = "--remote_cache";
    w->cause->title =
        say(w, "%s: %s", faults[fault].title, say_brief(w, str(build->cache_warning), 50));
    say_detail(w, "Bazel warned of that in %s, and carried on without the cache.",
               build == &w->run->build ? "this build" : "the build that last ran them");
    w->cause->fix.text = faults[fault].fix;
}

static void say_ttl(Wording *w, const Build *then) {
    int64_t passed = (w->run->build.start_seconds.value - then->start_seconds.value) * 1000;
    w->cause->subject = "--experimental_remote_cache_ttl";
    w->cause->title = "The cache's TTL passed, and it no longer had the results";
    say_detail(
        w,
        "They were cache hits %s earlier, and were not downloaded. Bazel trusts such results "
        "for %s, and then asks again.",
        units_duration(passed).text, units_duration(cache_options_ttl_millis(&then->options)).text);
    w->cause->fix.text = "Have the cache keep results longer, and set "
                         "--experimental_remote_cache_ttl to what it guarantees. Or download them "
                         "with --remote_download_all.";
}

static void say_in_workspace(Wording *w, const Option *option) {
    bool variable = strchr(option->text, '$') != NULL;
    w->cause->title = say(w, "The disk cache is inside the checkout: %s", w->cause->subject);
    say_detail(w, "%s the path is relative to the workspace, and a fresh checkout has no cache.",
               variable ? "Bazel expands no variables in an rc file, so" : "Here");
    w->cause->fix.text = w->diagnosis->remedy.bazelrc.count
                             ? "Bazel does expand ~. Replace that option with this one:"
                             : "Use an absolute path, or one that starts with ~, outside it.";
}

void word_cache_fault(Wording *w) {
    const Note *fault = w->diagnosis->notes.items;
    if (fault->option)
        w->cause->subject = say_brief(w, str(fault->option->text), 70);
    if (fault->kind == NOTE_CACHE_WARNING) {
        say_failure(w, fault->build);
    } else if (fault->kind == NOTE_TTL_PASSED) {
        say_ttl(w, fault->build);
    } else if (fault->kind == NOTE_READS_BANNED) {
        w->cause->title = say(w, "The cache was not asked: %s", w->cause->subject);
        w->cause->fix.text = "Remove that option, unless this build must run everything itself.";
    } else if (fault->kind == NOTE_OTHER_CACHE) {
        w->cause->title = say(w, "The results are in another cache: %s", w->cause->subject);
        say_detail(w, "The build that last ran them had that option, and this one did not.");
        w->cause->fix.text = "Give every build the same cache, best in .bazelrc.";
    } else if (fault->option) {
        say_in_workspace(w, fault->option);
    }
    say_local_loss(w);
}
