// Taking results from a cache took much of the time.
#include "../wording.h"

void word_slow_downloads(Wording *w) {
    const Downloads *downloads = &w->diagnosis->downloads;
    const Note *all = has_note(w, NOTE_DOWNLOADS_ALL);
    w->cause->subject = "cache downloads";
    w->cause->title = "Slow downloads from the cache";
    if (downloads->bytes)
        say_detail(w, "%s had %s of outputs.", units_of(downloads->cost.spawns, "cache hit").text,
                   units_bytes(downloads->bytes).text);
    if (downloads->slowest && downloads->slowest->millis)
        say_detail(w, "The slowest took %s: %s.", units_duration(downloads->slowest->millis).text,
                   say_brief(w, spawn_subject(w->run, downloads->slowest), 70));
    else if (downloads->slowest && downloads->bytes)
        say_detail(w, "The largest was %s.",
                   say_brief(w, spawn_subject(w->run, downloads->slowest), 70));
    if (all && all->option)
        w->cause->fix.text = say(w,
                                 "%s downloads every intermediate output. Replace it with "
                                 "--remote_download_toplevel.",
                                 say_brief(w, str(all->option->text), 60));
    else if (all)
        w->cause->fix.text = "This Bazel downloads every intermediate output. Take only those of "
                             "the targets that you ask for:";
    else
        w->cause->fix.text = "Keep a copy of the results nearby, with --disk_cache or `bzwhy serve "
                             "--upstream URL`. Where nobody needs the outputs, as in CI, use "
                             "--remote_download_minimal.";
}
