// The command had no server that knew the workspace.
#include "../wording.h"

static const struct {
    const char *subject, *title, *detail, *fix;
} texts[RESTART_COUNT] = {
    [RESTART_NO_SERVER] = {"server", "A new Bazel server had to start",
                           "The evidence does not say why: it stops after --max_idle_secs, on "
                           "`bazel shutdown`, and for other startup options.",
                           "Give every command the same startup options, and keep the server "
                           "running between builds."},
    [RESTART_NEW_OPTIONS] = {"startup options", "Bazel restarted for other startup options", NULL,
                             "Give every command, editor and script the same startup options, on "
                             "`startup` lines of .bazelrc. One that needs others should have its "
                             "own --output_base."},
    [RESTART_NEW_VERSION] = {"Bazel version", "Bazel restarted as another version", NULL,
                             "Pin one version in .bazelversion, and start Bazel with Bazelisk."},
    [RESTART_SHUTDOWN] = {"bazel shutdown", "`bazel shutdown` stopped the server", NULL,
                          "Leave it out, unless you need the memory back."},
    [RESTART_IDLE] = {"--max_idle_secs", "The Bazel server had stopped after being idle", NULL,
                      "Raise --max_idle_secs, if you can spare the server's memory."},
    [RESTART_LOW_MEMORY] = {"--shutdown_on_low_sys_mem",
                            "The Bazel server had stopped because memory was short", NULL,
                            "Free some memory, or remove --shutdown_on_low_sys_mem."},
    [RESTART_CRASH] = {"crash", "The Bazel server had crashed or been killed",
                       "It did not shut down in order. A reboot, or the end of a container, does "
                       "that too.",
                       "Look for the reason in server/jvm.out of the output base, and for a kill "
                       "for lack of memory in `dmesg`."},
    [RESTART_OUT_OF_MEMORY] = {"out of memory", "The Bazel server had run out of memory", NULL,
                               "Give it more, with a line such as `startup "
                               "--host_jvm_args=-Xmx8g` in .bazelrc."},
    [RESTART_BATCH] = {"--batch", "Bazel ran without a server (--batch)", NULL,
                       "Remove --batch, so that a server keeps the analysis between commands."},
};

static const char *say_place(const Wording *w, const Option *option) {
    if (!option->source)
        return ", which Bazel worked out from its surroundings";
    return option->section ? say(w, " from %s", say_brief(w, str(option->source), 60))
                           : " from the command line";
}

static void word_startup_options(Wording *w) {
    const BuildChanges *changes = &w->diagnosis->changes;
    const BuildChange *first = changes->items;
    w->cause->subject = say_options(w, changes);
    w->cause->title = say(w, "Startup option%s %s: %s", changes->count == 1 ? "" : "s",
                          say_common_verb(changes), w->cause->subject);
    w->cause->changes_told = changes->count == 1 && changes_all_came_or_went(changes);
    say_detail(w, "Bazel restarted its server. The %s one had %s%s.", first->after ? "new" : "old",
               say_brief(w, str(change_value(first)), 60), say_place(w, change_option(first)));
    if (w->diagnosis->remedy.bazelrc.count)
        w->cause->fix.text = "Never pass it, or put it in .bazelrc and stop typing it, so that "
                             "every command has it:";
}

static void word_idle_limit(Wording *w, const Note *limit) {
    say_detail(w, "It stops after %s without a command (%s).",
               units_duration((int64_t)limit->count * 1000).text, limit->option->text);
    if (!w->diagnosis->remedy.bazelrc.count)
        return;
    w->cause->fix.text = limit->option->source
                             ? say(w, "If you can spare its memory, replace the option%s with:",
                                   say_place(w, limit->option))
                             : "If you can spare its memory, keep it for a day:";
}

void word_server_restarted(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    w->cause->subject = texts[diagnosis->restart].subject;
    w->cause->title = texts[diagnosis->restart].title;
    w->cause->fix.text = texts[diagnosis->restart].fix;
    if (texts[diagnosis->restart].detail)
        say_detail(w, "%s", texts[diagnosis->restart].detail);
    if (diagnosis->changes.count)
        word_startup_options(w);
    if (has_note(w, NOTE_IDLE_LIMIT))
        word_idle_limit(w, has_note(w, NOTE_IDLE_LIMIT));
    say_detail(w, "A new server loads and analyses everything again.");
}
