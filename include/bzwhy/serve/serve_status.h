// A store's figures for people and for programs.
#ifndef BZWHY_SERVE_SERVE_STATUS_H
#define BZWHY_SERVE_SERVE_STATUS_H

#include <jansson.h>

#include "bzwhy/store/store_stats.h"

// What /status serves. It includes bazel-remote's fields.
json_t *status_json(const StoreStats *stats);
void status_add_json(Text *text, const StoreStats *stats);

// Prometheus's text format.
void status_add_metrics(Text *text, const StoreStats *stats);

// `address` is where the server listens, or empty.
void status_add_text(Text *text, const StoreStats *stats, const char *directory, Str address);

#endif
