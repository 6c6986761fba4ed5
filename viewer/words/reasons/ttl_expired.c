// Bazel trusts a cache to keep the outputs that it did not download for only so long.
#include "../wording.h"

void word_ttl_expired(Wording *w) {
    const Note *ttl = has_note(w, NOTE_TTL);
    w->cause->subject = "--experimental_remote_cache_ttl";
    w->cause->title = say(w, "Cached results expired, and were fetched again: %s",
                          units_of(ttl->count, "action").text);
    say_detail(w,
               "Nothing changed for them. Bazel trusts the cache to keep outputs that it did "
               "not download for %s, and then asks again.",
               units_duration((int64_t)ttl->total * 1000).text);
    w->cause->fix.text = "Raise it to as long as your cache really keeps entries, such as `build "
                         "--experimental_remote_cache_ttl=7d` in .bazelrc.";
}
