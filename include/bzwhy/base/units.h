// Counts, times and sizes as people read and type them.
#ifndef BZWHY_BASE_UNITS_H
#define BZWHY_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Returned by value, so `units_count(n).text` can be a printf argument. Keep no pointer to it.
typedef struct {
    char text[64];
} Figure;

Figure units_count(uint64_t count);                // 18,412
Figure units_of(uint64_t count, const char *noun); // 1 action, 18,412 actions
Figure units_duration(int64_t millis);             // 40ms, 2.5s, 41s, 3m 05s, 2h 04m, 3d 04h
Figure units_bytes(uint64_t bytes);                // 512 B, 1.5 GiB

// Times since 1970, in the local zone.
Figure units_date(int64_t millis);   // 2025-01-31 14:05:09
Figure units_moment(int64_t millis); // Jan 31 14:05

// "50G", "1.5GiB", "512m", "4096". Units are powers of 1024.
bool units_parse_bytes(const char *text, uint64_t *bytes);

// "500ms", "90s", "30m", "3h", "7d". A bare number is seconds.
bool units_parse_duration(const char *text, int64_t *millis);

static inline int64_t units_micros(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static inline int64_t units_millis(struct timespec time) {
    return units_micros(time) / 1000;
}

// Since 1970.
static inline int64_t units_now_micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return units_micros(now);
}

static inline int64_t units_now_millis(void) {
    return units_now_micros() / 1000;
}

// Since some moment, by a clock that nobody can set.
static inline int64_t units_steady_millis(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return units_millis(now);
}

#endif
