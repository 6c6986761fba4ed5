// A cache lacked a result that an earlier build had made, and had not evicted it.
#include "../wording.h"

void word_not_uploaded(Wording *w) {
    const Note *ban = has_note(w, NOTE_UPLOAD_BANNED), *prefix = has_note(w, NOTE_OTHER_PREFIX);
    w->cause->subject = ban ? ban->option->text : say_extent(w);
    w->cause->title = prefix ? "Uploaded under another prefix of the cache"
                      : has_note(w, NOTE_SAME_PREFIX)
                          ? "Never uploaded to the cache, or purged from it"
                          : "Never uploaded to the cache";
    if (ban) {
        say_detail(w, "The build that last ran them had %s, from %s.", ban->option->text,
                   ban->option->section && ban->option->source ? ban->option->source
                                                               : "the command line");
        w->cause->fix.text = "Remove that option, or have a build that may upload fill the cache.";
    } else if (prefix) {
        say_detail(w, "They are under \"/%s\", and this build looked under \"/%s\".", prefix->text,
                   w->run->build.own_cache);
        w->cause->fix.text =
            "Give every build the same --remote_cache URL, unless their compilers differ.";
    } else if (has_note(w, NOTE_SAME_PREFIX)) {
        say_detail(w, "The earlier build used this cache, and it has evicted none of these.");
        w->cause->fix.text = "Look for upload warnings from Bazel, and at `bzwhy cache status`.";
    } else {
        say_detail(w, "The earlier build used %s.",
                   has_note(w, NOTE_CACHE_WAS_OFF) ? "no cache"
                                                   : "another cache, or could not reach this one");
        w->cause->fix.text = "Put --remote_cache in .bazelrc, so that every build uses it.";
    }
    say_local_loss(w);
}
