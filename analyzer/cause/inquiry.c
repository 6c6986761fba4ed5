#include "inquiry.h"

Cause *inquiry_add_cause(Inquiry *inquiry, CauseKind kind) {
    Report *report = inquiry->report;
    if (report->causes.count == MOST_CAUSES)
        return NULL;
    vec_reserve(&report->causes, MOST_CAUSES - report->causes.count);
    vec_push(&report->causes, (Cause){.kind = kind});
    return vec_last(&report->causes);
}

void inquiry_reset_cause(Cause *cause, CauseKind kind) {
    cause->kind = kind;
    cause->subject = cause->title = cause->fix.text = NULL;
    cause->details.count = cause->fix.bazelrc.count = 0;
}

void inquiry_merge(Inquiry *inquiry, Cause *from, Cause *into) {
    const Cause *first = inquiry->report->causes.items;
    if (from == into)
        return;
    vec_each (finding, &inquiry->findings)
        if (finding->cause == (uint32_t)(from - first))
            finding->cause = (uint32_t)(into - first);
    inquiry_reset_cause(from, from->kind);
    from->total = from->direct = (Cost){0};
}

void inquiry_warn(Inquiry *inquiry, const char *kind, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    Report *report = inquiry->report;
    vec_push(&report->warnings, (Warning){kind, text_finish(&text, &report->arena)});
}

bool inquiry_bazel_at_least(const Inquiry *inquiry, int version) {
    const char *stated = inquiry->after->facts.values[FACT_BAZEL_VERSION];
    if (!stated)
        return inquiry->after->oldest_bazel >= version;
    char *rest;
    long major = strtol(stated, &rest, 10);
    long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return major != version / 100 ? major > version / 100 : minor >= version % 100;
}
