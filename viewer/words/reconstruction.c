#include "reconstruction.h"

#include "instead.h"

const char *say_reconstructed(const Wording *w) {
    const char *limit = "";
    if (w->run->lacks & LACKS_TIMES)
        limit = " Bazel has not kept the actions' times.";
    if (!w->run->build.spawns_run.known && !w->run->running)
        limit = " Later commands replaced its outputs, so more ran than is shown.";
    return say(w,
               "This was worked out from Bazel's own files, which do not show what changed in each "
               "action.%s `bzwhy init` records that from now on.",
               limit);
}

const char *say_running(const Wording *w, const Warning *warning) {
    if (!warning->words.count)
        return "The build is still running, so these are its costs so far.";
    Variables earlier = {0};
    vec_each (change, &warning->changes)
        arena_push(w->arena, &earlier, (Variable){change->name, change->before});
    Text line = {0};
    say_variables(&line, NULL, &earlier);
    text_add_shell_word(&line, "bazel");
    vec_each (word, &warning->words)
        text_add_shell_word(&line, *word);
    return say(
        w, "The build is still running. To keep what it has not yet replaced, stop it and run: %s",
        text_finish(&line, w->arena));
}
