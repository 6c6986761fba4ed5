#include "inbox.h"

#include <time.h>
#include <uv.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/model/build_fields.h"
#include "protocol.h"

enum { ARRIVAL_LIMIT = 4 * RELAY_BUILD_LIMIT, FACTS_LIMIT = 64 << 20, NOTE_LIMIT = 100 };

// Bazel retries a broken connection for seconds, but takes this as final.
static const char refusal[] = "HTTP/1.1 403 Forbidden\r\nContent-Length: 31\r\n"
                              "Connection: close\r\n\r\nthe host's cache is not running";

// The rest are the host's to say, or would name a file on the host.
static const char claimable[] = "bazel_version command command_line user workspace output_base "
                                "output_base_state targets";

static const char *take_optional(Str *words) {
    const char *word = words_take(words);
    return *word ? word : NULL;
}

static bool take_fields(Inbox *inbox, Arrival *arrival, Str words, Error *error) {
    arrival->bytes += words.size;
    inbox->fact_bytes += words.size;
    if (inbox->fact_bytes > FACTS_LIMIT)
        return error_set(error, "too much about its builds");
    while (words.size) {
        const char *field = words_take(&words), *value = words_take(&words);
        if (str_is_one_of(str(field), claimable))
            build_field_set(&arrival->build, build_field_find(field), value);
        if (strcmp(field, "option") != 0)
            continue;
        const char *source = take_optional(&words), *section = take_optional(&words);
        build_add_option(&arrival->build,
                         option_make(value, source, section, &arrival->build.arena));
    }
    return true;
}

static uint32_t take_id(Str *words) {
    return (uint32_t)strtoul(words_take(words), NULL, 10);
}

static bool begin_build(Inbox *inbox, Str words, Error *error) {
    if (inbox->running.count + inbox->ended.count >= ARRIVAL_LIMIT)
        return error_set(error, "too many builds at once");
    Arrival *arrival = memory_alloc(1, sizeof *arrival);
    arrival->id = take_id(&words);
    arrival->began_millis = units_steady_millis();
    arrival->build.start_seconds = number_of(time(NULL));
    vec_push(&inbox->running, arrival);
    return take_fields(inbox, arrival, words, error);
}

static Arrival **find_running(Inbox *inbox, Str *words, Error *error) {
    uint32_t id = take_id(words);
    vec_each (arrival, &inbox->running)
        if ((*arrival)->id == id)
            return arrival;
    error_set(error, "news of a build that never began");
    return NULL;
}

static Arrival *stop_running(Inbox *inbox, Arrival **place) {
    Arrival *arrival = *place;
    *place = vec_pop(&inbox->running);
    return arrival;
}

static void free_arrival(Inbox *inbox, Arrival *arrival) {
    inbox->fact_bytes -= arrival->bytes;
    build_close(&arrival->build);
    free(arrival);
}

static bool on_build_message(Inbox *inbox, Str verb, Str words, Error *error) {
    if (!str_is_one_of(verb, "learned gap dropped"))
        return error_set(error, "an unknown message");
    Arrival **place = find_running(inbox, &words, error);
    if (!place)
        return false;
    if (str_is(verb, "learned"))
        return take_fields(inbox, *place, words, error);
    Arrival *arrival = stop_running(inbox, place);
    if (str_is(verb, "gap")) {
        arrival->gap = arena_printf(&arrival->build.arena, "%.500s", words_take(&words));
        vec_push(&inbox->ended, arrival);
    } else {
        free_arrival(inbox, arrival);
    }
    return true;
}

static bool on_message(void *context, Str words, Error *error) {
    Inbox *inbox = context;
    Str verb = str(words_take(&words));
    if (str_is(verb, "began"))
        return begin_build(inbox, words, error);
    if (str_is(verb, "failed")) {
        inbox->has_failed = true;
        return error_set(error, "%s", words_take(&words));
    }
    if (str_is(verb, "ready")) {
        inbox->is_ready = strcmp(words_take(&words), RELAY_REVISION) == 0;
        return inbox->is_ready || error_set(error, "the revision of another bzwhy");
    }
    if (!str_is(verb, "note"))
        return on_build_message(inbox, verb, words, error);
    Error note;
    error_set(&note, "%s", words_take(&words));
    if (inbox->notes++ < NOTE_LIMIT)
        inbox->handlers.note(inbox->handlers.context, note.message);
    return true;
}

static bool accept_log(Inbox *inbox, Channel *channel, Str words, Error *error) {
    Arrival **place = find_running(inbox, &words, error);
    if (!place)
        return false;
    Arrival *arrival = stop_running(inbox, place);
    vec_push(&inbox->ended, arrival);
    arrival->wall_millis = units_steady_millis() - arrival->began_millis;
    arrival->channel = channel;
    channel->is_sink = true;
    channel->limit = strtoull(words_take(&words), NULL, 10);
    if (channel->limit > RELAY_LOG_LIMIT - inbox->log_bytes)
        arrival->gap = "its log is too large";
    else if ((channel->fd = inbox->handlers.create_file(inbox->handlers.context)) < 0)
        arrival->gap = "the host could not store its log";
    else
        inbox->log_bytes += channel->limit;
    return true;
}

static bool on_channel(void *context, Channel *channel, Str words, Error *error) {
    Inbox *inbox = context;
    Str kind = str(words_take(&words));
    if (str_is(kind, "log"))
        return accept_log(inbox, channel, words, error);
    if (str_is(kind, "survey")) {
        channel->fd = inbox->handlers.connect_survey(inbox->handlers.context);
        if (channel->fd < 0)
            tunnel_end(&inbox->tunnel, channel);
        return true;
    }
    if (!str_is(kind, "cache"))
        return error_set(error, "an unknown channel");
    const char *tools = words_take(&words);
    if (strlen(tools) == RELAY_TOOLS_DIGITS && str_is_hex(str(tools)))
        channel->fd = inbox->handlers.connect(inbox->handlers.context, tools);
    if (channel->fd < 0) {
        tunnel_send_data(&inbox->tunnel, channel, str(refusal));
        tunnel_end(&inbox->tunnel, channel);
    }
    return true;
}

void inbox_init(Inbox *inbox, InboxHandlers handlers) {
    *inbox =
        (Inbox){.tunnel.handlers = {inbox, on_message, on_channel, NULL}, .handlers = handlers};
}

void inbox_close(Inbox *inbox) {
    vec_each (arrival, &inbox->running)
        free_arrival(inbox, *arrival);
    vec_each (arrival, &inbox->ended)
        free_arrival(inbox, *arrival);
    vec_close(&inbox->running);
    vec_close(&inbox->ended);
    tunnel_close(&inbox->tunnel);
}

void inbox_cut_off(Inbox *inbox) {
    inbox->is_cut_off = true;
    vec_each (arrival, &inbox->running) {
        (*arrival)->gap = "the container stopped, or lost its relay, before the build ended";
        vec_push(&inbox->ended, *arrival);
    }
    inbox->running.count = 0;
}

Arrival *inbox_next(Inbox *inbox) {
    Arrival *arrival = inbox->ended.count ? inbox->ended.items[0] : NULL;
    const Channel *channel = arrival ? arrival->channel : NULL;
    if (!channel)
        return arrival;
    if (!channel->drained && !inbox->is_cut_off)
        return NULL;
    if (!arrival->gap && channel->failure)
        arrival->gap = arena_printf(&arrival->build.arena, "the host could not store its log: %s",
                                    strerror(channel->failure));
    if (!arrival->gap &&
        (channel->received < channel->limit || backlog_peek(&channel->pending).size))
        arrival->gap = "the container stopped before it had handed over the whole log";
    return arrival;
}

void inbox_remove(Inbox *inbox) {
    Arrival *arrival = inbox->ended.items[0];
    memmove(inbox->ended.items, inbox->ended.items + 1, --inbox->ended.count * sizeof arrival);
    if (arrival->channel && arrival->channel->fd >= 0)
        inbox->log_bytes -= arrival->channel->limit;
    if (arrival->channel)
        tunnel_end(&inbox->tunnel, arrival->channel);
    free_arrival(inbox, arrival);
}
