// What differs between two containers: the container itself, its image, its tools, its -e
// variables, its user, or where the workspace is mounted.
#include "../evidence/evidence.h"
#include "steps.h"

static const char *fact(const Run *run, Fact which) {
    return run->facts.values[which] ? run->facts.values[which] : "";
}

// By id, since an image can have several names.
static bool image_differs(const Run *before, const Run *after) {
    const char *was = strrchr(fact(before, FACT_CONTAINER_IMAGE), '(');
    const char *now = strrchr(fact(after, FACT_CONTAINER_IMAGE), '(');
    return was && now && strcmp(was, now) != 0;
}

// The hash in a list's NAME=HASH entry, or empty.
static Str find_hash(const char *list, char separator, Str name) {
    for (Str rest = str(list); rest.size;) {
        Str entry = str_cut(&rest, separator);
        if (str_equal(str_cut(&entry, '='), name))
            return entry;
    }
    return str("");
}

static Str given_variable(const Run *run, Str name) {
    return find_hash(fact(run, FACT_CONTAINER_ENV), '\n', name);
}

// Adds the tools in `list` that `other` lacks, or with `changed` has another file for.
static void add_tools(Inquiry *inquiry, const char *list, const char *other, bool changed,
                      Strings *names) {
    for (Str rest = str(list); rest.size;) {
        Str hash = str_cut(&rest, ' '), name = str_cut(&hash, '=');
        Str theirs = find_hash(other, ' ', name);
        if (!theirs.size || (changed && !str_equal(hash, theirs)))
            vec_push(names, say_brief(inquiry, name, 30));
    }
}

// "gcc and ld", or NULL if the containers agree on their tools.
static const char *say_other_tools(Inquiry *inquiry, const Run *before) {
    const char *was = before->facts.values[FACT_CONTAINER_TOOLS];
    const char *now = inquiry->after->facts.values[FACT_CONTAINER_TOOLS];
    if (!was || !now)
        return NULL;
    Strings names = {0};
    add_tools(inquiry, now, was, true, &names);
    add_tools(inquiry, was, now, false, &names);
    return names.count ? say_list(inquiry, &names, 4) : NULL;
}

// "-e CC was added", or NULL if the containers agree on it.
static const char *say_variable(Inquiry *inquiry, const Run *before, Str name) {
    Str old = given_variable(before, name), new = given_variable(inquiry->after, name);
    if (str_equal(old, new))
        return NULL;
    return say(inquiry, "-e %s was %s", say_brief(inquiry, name, 60),
               old.size ? (new.size ? "changed" : "dropped") : "added");
}

static const char *say_change_of(Inquiry *inquiry, const Run *before, Fact which) {
    return say(inquiry, "%s → %s", say_brief(inquiry, str(fact(before, which)), 44),
               say_brief(inquiry, str(fact(inquiry->after, which)), 44));
}

static void retitle(const Scope *scope, const Run *before, Fact which, const char *title) {
    Cause *cause = scope->cause;
    inquiry_reset_cause(cause, CAUSE_OUTPUT_BASE);
    cause->title = title;
    cause->subject = fact(scope->inquiry->after, which);
    cause->changes.count = cause->shares.count = 0;
    vec_push(&cause->changes,
             (Change){fact_name(which), before->facts.values[which], cause->subject});
    cause->changes_told = true;
}

static void describe_other_image(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    retitle(
        scope, before, FACT_CONTAINER_IMAGE,
        say(inquiry, "Another image: %s", say_change_of(inquiry, before, FACT_CONTAINER_IMAGE)));
    say_detail(scope, "The new container began with no results, and bzwhy caches those of each "
                      "image apart, because Bazel cannot tell their system compilers apart.");
    scope->cause->fix.text = "Keep to one image. If both have the same compilers and libraries, "
                             "give them one cache: bzwhy docker run --prefix NAME";
}

static void describe_other_tools(const Scope *scope, const Run *before, const char *tools) {
    retitle(scope, before, FACT_CONTAINER_TOOLS,
            say(scope->inquiry, "Other tools in the container: %s", tools));
    scope->cause->subject = tools;
    say_detail(scope,
               "The image is the same, so they were installed, mounted or named in a variable. "
               "bzwhy caches results apart by tools, because Bazel does not hash them.");
    scope->cause->fix.text = "Use the same tools every time; best, put them in the image.";
}

// Returns false if only the container differs.
static bool describe_moved_base(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    bool user = fact_differs(before, inquiry->after, FACT_USER);
    Fact which = user ? FACT_USER : FACT_WORKSPACE;
    if (!before->facts.values[FACT_CONTAINER] || !fact_differs(before, inquiry->after, which))
        return false;
    retitle(scope, before, which,
            say(inquiry, "%s: %s", user ? "Another user in the container" : "Another mount path",
                say_change_of(inquiry, before, which)));
    say_detail(scope, "Bazel keeps an output base for each user and each workspace path, and this "
                      "one was empty.");
    scope->cause->fix.text = user ? "Give every `docker run` and `docker exec` the same --user."
                                  : "Mount the workspace at the same path every time.";
    return true;
}

static void describe_fresh_container(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    retitle(scope, before, FACT_CONTAINER,
            say(inquiry, "Fresh container: %s began with an empty output base",
                say_brief(inquiry, str(fact(inquiry->after, FACT_CONTAINER)), 12)));
    say_detail(scope, before->facts.values[FACT_CONTAINER]
                          ? "Nothing differs, but the earlier results stayed in the last container."
                          : "Nothing differs, but the earlier results are on the host.");
    scope->cause->fix.text = "Start it with `bzwhy docker run`, which keeps results in the host's "
                             "cache, or keep ~/.cache/bazel on a volume.";
}

static void say_why_uncached(const Scope *scope) {
    const Action *action = &scope->inquiry->report->actions.items[scope->spawns.items[0]];
    if (!action->spawn->key || !action->baseline)
        return;
    if (action->baseline->key) {
        say_detail(scope, "The cache did not have them: the earlier build used another cache or "
                          "prefix, or they were evicted.");
        scope->cause->fix.text = "Give every container the same cache and --prefix.";
    } else {
        say_detail(scope, "The earlier build used no cache, so it stored nothing for this one.");
        scope->cause->fix.text = "None needed: the results are in the cache now.";
    }
}

static void blame_lost_results(const Scope *scope, const Run *before) {
    const Run *after = scope->inquiry->after;
    if (strcmp(fact(after, FACT_OUTPUT_BASE_STATE), "missing") != 0)
        return;
    if (image_differs(before, after) && scope->inquiry->uses_cache) {
        describe_other_image(scope, before);
        return;
    }
    const char *tools = say_other_tools(scope->inquiry, before);
    if (tools && scope->inquiry->uses_cache) {
        describe_other_tools(scope, before, tools);
        return;
    }
    if (!describe_moved_base(scope, before)) {
        if (strcmp(fact(before, FACT_CONTAINER), fact(after, FACT_CONTAINER)) == 0)
            return;
        describe_fresh_container(scope, before);
    }
    say_why_uncached(scope);
    if (image_differs(before, after))
        say_detail(scope, "The image changed too: %s.",
                   say_change_of(scope->inquiry, before, FACT_CONTAINER_IMAGE));
}

static bool blame_variable(const Scope *scope, const Run *before, Str name) {
    const char *change = say_variable(scope->inquiry, before, name);
    if (!change)
        return false;
    say_detail(scope, "The container was started differently: %s.", change);
    say_last_first(scope);
    return true;
}

static void blame_fact(const Scope *scope, const Run *before, Fact which, const char *lead) {
    say_detail(scope, "%s: %s.", lead, say_change_of(scope->inquiry, before, which));
    say_last_first(scope);
}

// Whether some value held the old fact, and now holds the new in its place.
static bool follows_fact(const Cause *cause, const Run *before, const Run *after, Fact which) {
    vec_each (change, &cause->changes)
        if (change->before && change->after && strstr(change->before, fact(before, which)) &&
            strstr(change->after, fact(after, which)) &&
            !strstr(change->before, fact(after, which)))
            return fact_differs(before, after, which);
    return false;
}

static void blame_host_name(const Scope *scope, const Run *before) {
    if (!stamp_is_volatile(str(scope->cause->subject)) &&
        fact_differs(before, scope->inquiry->after, FACT_CONTAINER))
        say_detail(scope, "This is another container, and so another BUILD_HOST, unless both were "
                          "given the same --hostname.");
}

static void blame_differences(const Scope *scope, const Run *before) {
    enum { MOST_VARIABLES = 2 };
    const Run *after = scope->inquiry->after;
    const Cause *cause = scope->cause;
    size_t named = 0;
    if (cause->kind == CAUSE_ENV || cause->kind == CAUSE_TOOLCHAIN)
        vec_each (change, &cause->changes)
            if (change->name && named < MOST_VARIABLES)
                named += blame_variable(scope, before, str(change->name));
    if (!named && cause->kind == CAUSE_TOOLCHAIN)
        named += blame_variable(scope, before, str("CC"));
    if (named)
        return;

    if (follows_fact(cause, before, after, FACT_WORKSPACE))
        blame_fact(scope, before, FACT_WORKSPACE, "The workspace has another mount path");
    else if (follows_fact(cause, before, after, FACT_USER))
        blame_fact(scope, before, FACT_USER, "The container has another user");
    else if (image_differs(before, after) &&
             (cause->kind == CAUSE_TOOLCHAIN || cause->kind == CAUSE_ENV ||
              cause->kind == CAUSE_BAZEL_VERSION))
        blame_fact(scope, before, FACT_CONTAINER_IMAGE, "This probably came with another image");
}

static void blame_container(const Scope *scope, void *context) {
    (void)context;
    const Run *before = scope_earlier_run(scope);
    CauseKind kind = scope->cause->kind;
    if (!before)
        return;
    if ((kind == CAUSE_SAME_KEY || kind == CAUSE_OUTPUT_BASE) &&
        scope->findings.items[0]->what.kind == DIFFERENCE_NONE)
        blame_lost_results(scope, before);
    else if (kind == CAUSE_STAMP)
        blame_host_name(scope, before);
    else if (before->facts.values[FACT_CONTAINER])
        blame_differences(scope, before);
}

void docker_steps(Inquiry *inquiry) {
    if (inquiry->after->facts.values[FACT_CONTAINER])
        each_cause(inquiry, blame_container, NULL);
}
