#include "bzwhy/read/profile.h"

#include <time.h>

#include "bzwhy/base/map.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/version.h"
#include "bzwhy/model/build_fields.h"
#include "described_action.h"
#include "profile_events.h"
#include "profile_fetches.h"
#include "profile_json.h"

enum { MOST_ACTIONS = 2000000, MOST_THREADS = 1000000, COUNT_MICROS = 200000 };

// Twelve days. Sums of such times cannot overflow.
static const int64_t LATEST_MICROS = INT64_C(1) << 40;
static const int64_t NEVER = INT64_MAX;

// Bazel writes an event when it ends, so the parts of an action come before it.
typedef struct {
    Interval download, queued;   // the last of each
    int64_t looked_up, executed; // when it last began to
    bool analyses;
} Thread;

typedef VEC(Interval) Intervals;

typedef struct {
    Run *run; // NULL if the spawns are not wanted
    Interval whole, analysis;
    int64_t last_analysing, chain_micros;
    bool overlapped, has_counts;
    uint32_t ran, hits;
    Transitions transitions;
    Intervals merged, busy;
    VEC(Thread) threads;
    Map thread_by_id; // index + 1
    FetchTable fetches;
    Text scratch;
} Reader;

static Thread *find_thread(Reader *reader, int64_t id) {
    uint32_t *index = map_slot(&reader->thread_by_id, (uint64_t)id);
    if (!*index) {
        vec_push(&reader->threads, (Thread){.looked_up = -1, .executed = -1});
        *index = (uint32_t)reader->threads.count;
    }
    return &reader->threads.items[*index - 1];
}

static Interval part_of(Interval whole, Interval part) {
    return part.start >= whole.start && part.end <= whole.end ? part : (Interval){0};
}

static void add_spawn(Reader *reader, const Profile__Event *event, Interval interval, bool hit) {
    Run *run = reader->run;
    Spawn *spawn = described_action_add(run, str(event->name), &reader->scratch);
    if (event->args && *event->args->mnemonic)
        spawn->mnemonic = pool_intern(run->pool, str(event->args->mnemonic));
    if (event->args && *event->args->target)
        spawn->label = pool_intern(run->pool, str(event->args->target));
    spawn->cache_hit = hit;
    spawn->miss = MISS_ANY;
    spawn->start_millis = interval.start / 1000;
    spawn->millis = (interval.end - interval.start) / 1000;
}

static void read_action(Reader *reader, const Profile__Event *event, Interval interval) {
    const Thread *thread = find_thread(reader, event->tid);
    if (described_action_is_internal(str(event->name)))
        return;
    bool hit = thread->looked_up >= interval.start && thread->executed < interval.start;
    reader->hits += hit;
    reader->ran += !hit;
    transitions_add(&reader->transitions, hit ? ACTIVITY_DOWNLOAD : ACTIVITY_ACTION, interval, 1);
    if (!hit)
        transitions_add(&reader->transitions, ACTIVITY_ACTION, part_of(interval, thread->download),
                        -1);
    Interval queued = part_of(interval, thread->queued);
    interval.start += queued.end - queued.start;
    if (reader->run)
        add_spawn(reader, event, interval, hit);
}

// The average number of actions in progress over a fifth of a second, merged ones included.
static void read_action_count(Reader *reader, const Profile__Event *event) {
    double busy = event->args ? event->args->action : 0;
    reader->has_counts = true;
    if (busy > 0)
        vec_push(&reader->busy, (Interval){event->ts, event->ts + (int64_t)((busy < 1 ? busy : 1) *
                                                                            COUNT_MICROS)});
}

static void read_thread_event(Reader *reader, const Profile__Event *event, EventKind kind,
                              Interval interval) {
    Thread *thread = find_thread(reader, event->tid);
    if (kind == EVENT_THREAD_NAME)
        thread->analyses = event->args && str_contains(str(event->args->name), "-cpu-heavy-");
    if (kind == EVENT_MERGED)
        vec_push(&reader->merged, interval);
    if (kind == EVENT_MERGED && thread->analyses)
        reader->last_analysing = later(reader->last_analysing, interval.end);
    if (kind == EVENT_EXECUTION)
        thread->executed = interval.start;
    if (kind == EVENT_QUEUED)
        thread->queued = interval;
    if (kind == EVENT_CACHE_LOOKUP || kind == EVENT_DOWNLOAD) {
        thread->looked_up = interval.start;
        thread->download = interval;
        transitions_add(&reader->transitions, ACTIVITY_DOWNLOAD, interval, 1);
    }
}

static void read_event(Reader *reader, const Profile__Event *event) {
    if (event->ts < -LATEST_MICROS || event->ts > LATEST_MICROS || event->dur < 0 ||
        event->dur > LATEST_MICROS)
        return;
    Interval interval = {event->ts, event->ts + event->dur};
    EventKind kind = profile_event_kind(str(event->cat), str(event->name));
    // Counters have no category, and their samples go on past the end.
    if (*event->cat)
        reader->whole.end = later(reader->whole.end, interval.end);
    switch (kind) {
    case EVENT_OTHER:
        break;
    case EVENT_LAUNCH:
    case EVENT_LOCK:
        reader->whole.start = earlier(reader->whole.start, interval.start);
        transitions_add(&reader->transitions, kind == EVENT_LOCK ? ACTIVITY_LOCK : ACTIVITY_STARTUP,
                        interval, 1);
        break;
    case EVENT_ANALYSIS_AND_EXECUTION_BEGIN:
        reader->overlapped = true;
        reader->last_analysing = later(reader->last_analysing, interval.start);
        break;
    case EVENT_LOADING_BEGINS:
        reader->analysis.start = earlier(reader->analysis.start, interval.start);
        break;
    case EVENT_ANALYSIS_ENDS:
        reader->analysis.end = earlier(reader->analysis.end, interval.start);
        break;
    case EVENT_ANALYSING:
        reader->last_analysing = later(reader->last_analysing, interval.end);
        break;
    case EVENT_FETCHING:
    case EVENT_REPOSITORY_RULE:
        reader->last_analysing = later(reader->last_analysing, interval.end);
        transitions_add(&reader->transitions, ACTIVITY_FETCH, interval, 1);
        fetch_table_add(&reader->fetches, str(event->name), interval,
                        kind == EVENT_REPOSITORY_RULE);
        break;
    case EVENT_ACTION:
        read_action(reader, event, interval);
        break;
    case EVENT_ACTION_COUNT:
        read_action_count(reader, event);
        break;
    case EVENT_CRITICAL_PATH:
        reader->chain_micros = earlier(reader->chain_micros + event->dur, LATEST_MICROS);
        break;
    default:
        read_thread_event(reader, event, kind, interval);
    }
}

// Before Bazel 5 there are no counts, but what was merged after the analysis is mostly actions.
static void add_merged_actions(Reader *reader) {
    Activity quick = reader->hits > reader->ran ? ACTIVITY_MERGED_HITS : ACTIVITY_MERGED_ACTIONS;
    const Intervals *intervals = reader->has_counts ? &reader->busy : &reader->merged;
    vec_each (each, intervals)
        if (reader->has_counts || each->start >= reader->analysis.end)
            transitions_add(&reader->transitions, quick, *each, 1);
}

// Where analysis and execution overlap, nothing marks the end of the first but its last event.
static void find_phases(Reader *reader, Build *build) {
    reader->analysis.end = reader->overlapped ? reader->last_analysing
                                              : earlier(reader->analysis.end, reader->whole.end);
    if (reader->merged.count)
        add_merged_actions(reader);
    transitions_add(&reader->transitions, ACTIVITY_ANALYSIS, reader->analysis, 1);
    transitions_to_phases(&reader->transitions, reader->whole, build);
}

// "2025-01-31T12:00:00.123456Z". Older releases give the local time, in a zone that is unknown.
static Number parse_date(const char *text) {
    struct tm date = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:", &date);
    double seconds = rest ? strtod(rest, NULL) : -1;
    if (!(seconds >= 0 && seconds < 61))
        return (Number){0};
    return number_of((int64_t)timegm(&date) * 1000 + (int64_t)(seconds * 1000));
}

// Returns when the server took the command.
static Number read_header(const Profile__Header *header, Build *build) {
    if (!header)
        return (Number){0};
    Str label = str(header->bazel_version);
    if (str_skip(&label, "release "))
        build->bazel_version = version_of_label(label, &build->arena);
    build->invocation_id = *header->build_id ? build_keep(build, header->build_id) : NULL;
    build->output_base = *header->output_base ? build_keep(build, header->output_base) : NULL;
    return parse_date(header->date);
}

static void conclude(Reader *reader, Number taken, bool whole, Build *build) {
    find_phases(reader, build);
    fetch_table_list(&reader->fetches, reader->whole.start, build);
    if (whole) {
        build->wall.millis = number_of((reader->whole.end - reader->whole.start) / 1000);
        build->wall.chain_millis = number_of(reader->chain_micros / 1000);
    }
    if (taken.known) {
        build->wall.start_millis = number_of(taken.value + reader->whole.start / 1000);
        build->start_seconds = number_of(build->wall.start_millis.value / 1000);
    }
    if (!reader->run)
        return;
    vec_each (spawn, &reader->run->spawns)
        spawn->start_millis = taken.known ? taken.value + spawn->start_millis : 0;
    if (!whole)
        reader->run->partial = "its profile is cut off, or the build is still running";
    else if (reader->merged.count)
        reader->run->partial = "Bazel left actions of under 250ms out of its profile";
}

static void reader_close(Reader *reader) {
    vec_close(&reader->transitions);
    vec_close(&reader->merged);
    vec_close(&reader->threads);
    map_close(&reader->thread_by_id);
    vec_close(&reader->busy);
    fetch_table_close(&reader->fetches);
    text_close(&reader->scratch);
}

static bool is_within_limits(const Reader *reader) {
    return reader->transitions.count + reader->merged.count + reader->busy.count <=
               8 * (size_t)MOST_ACTIONS &&
           reader->ran + reader->hits <= MOST_ACTIONS &&
           reader->threads.count + reader->fetches.by_name.count <= MOST_THREADS;
}

static bool read_events(ProfileJson *json, Number taken, Run *run, Build *build, Error *error) {
    Reader reader = {.run = run, .analysis = {NEVER, NEVER}};
    fetch_table_init(&reader.fetches);
    for (const Profile__Event *event;
         is_within_limits(&reader) && (event = profile_json_next(json));)
        read_event(&reader, event);
    bool ok = is_within_limits(&reader) ||
              error_set(error, "it passes the limit of %s", units_of(MOST_ACTIONS, "action").text);
    if (ok && stream_status(json->stream) == STREAM_FAILED)
        ok = error_set(error, "%s", stream_error(json->stream)->message);
    if (ok)
        conclude(&reader, taken, json->whole, build);
    reader_close(&reader);
    return ok;
}

static bool read_profile(Stream *stream, Run *run, bool with_events, Build *build, Error *error) {
    ProfileJson json;
    const Profile__Header *header;
    Build found = {0};
    bool ok = profile_json_open(&json, stream, &header) || error_set(error, "it is no profile");
    Number taken = read_header(header, &found);
    ok = ok && (!with_events || read_events(&json, taken, run, &found, error));
    if (ok)
        build_merge(build, &found);
    build_close(&found);
    profile_json_close(&json);
    return ok;
}

bool profile_read(Stream *stream, Run *run, Error *error) {
    run->format = "profile";
    run->lacks = LACKS_COMMANDS | LACKS_INPUTS;
    return read_profile(stream, run, true, &run->build, error);
}

bool profile_read_build(Stream *stream, Build *build, Error *error) {
    return read_profile(stream, NULL, true, build, error);
}

bool profile_read_header(Stream *stream, Build *build, Error *error) {
    return read_profile(stream, NULL, false, build, error);
}
