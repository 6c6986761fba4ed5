#include "record.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "index.h"

_Static_assert(sizeof(RecordHead) == 96, "the format is fixed");

enum {
    RECORD_MAGIC = 0x31527a62,
    LONGEST_PACKED = sizeof(Record) + RECORD_PACKED_LIMIT,
    WINDOW = 4 * RECORD_PACKED_LIMIT,
    CHECK_WINDOW = 128 << 10, // stays in the processor's cache
};

int64_t read_at(int fd, void *data, size_t size, uint64_t offset) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(fd, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0)
            break;
        if (got > 0)
            done += got;
        else if (errno != EINTR)
            return -1;
    }
    return (int64_t)done;
}

static uint64_t head_check(const Record *record, uint64_t seed) {
    size_t skipped = sizeof record->head.check;
    return XXH3_64bits_withSeed((const char *)record + skipped,
                                record_body_offset(record) - skipped, seed);
}

void record_seal(Record *record, uint64_t seed) {
    record->head.magic = RECORD_MAGIC;
    record->head.check = head_check(record, seed);
}

bool record_parse(Str bytes, uint64_t seed, Record *record) {
    if (bytes.size < sizeof record->head)
        return false;
    memcpy(&record->head, bytes.data, sizeof record->head);
    if (record->head.magic != RECORD_MAGIC || bytes.size < record_body_offset(record))
        return false;
    memcpy(record->prefix, bytes.data + sizeof record->head, record->head.prefix_size);
    return record->head.check == head_check(record, seed) && record->head.kind < KINDS;
}

bool record_parse_whole(Str bytes, uint64_t seed, Record *record, Str *body) {
    if (!record_parse(bytes, seed, record) || bytes.size < record_size(record))
        return false;
    *body = (Str){bytes.data + record_body_offset(record), (size_t)record->head.body_size};
    return hash_bytes(body->data, body->size) == record->head.body_check;
}

bool record_read_head(int fd, uint64_t offset, uint64_t seed, bool may_block, Record *record) {
    char start[sizeof *record];
    int64_t got = may_block ? read_at(fd, start, sizeof start, offset)
                            : os_read_cached(fd, start, sizeof start, offset);
    struct stat status;
    return got > 0 && record_parse((Str){start, (size_t)got}, seed, record) &&
           fstat(fd, &status) == 0 && (uint64_t)status.st_size >= offset + record_size(record);
}

bool record_check_large(int fd, const Record *record) {
    XXH3_state_t *check = XXH3_createState();
    if (!check)
        memory_exhausted();
    XXH3_64bits_reset(check);
    char *window = memory_resize(NULL, CHECK_WINDOW, 1);
    uint64_t at = record_body_offset(record);
    for (int64_t got; (got = read_at(fd, window, CHECK_WINDOW, at)) > 0; at += got)
        XXH3_64bits_update(check, window, (size_t)got);
    bool sound = at == record_size(record) && XXH3_64bits_digest(check) == record->head.body_check;
    free(window);
    XXH3_freeState(check);
    return sound;
}

bool record_walk(int fd, uint64_t seed, RecordVisitor visit, void *context) {
    char *window = memory_resize(NULL, WINDOW, 1);
    bool ok = true;
    int64_t got = WINDOW;
    for (uint64_t start = 0; ok && got == WINDOW;) {
        got = read_at(fd, window, WINDOW, start);
        ok = got >= 0;
        // A record that starts near the window's end is left for the next window.
        int64_t end = got == WINDOW ? WINDOW - LONGEST_PACKED : got;
        int64_t at = 0;
        while (ok && at < end) {
            Record record;
            Str body;
            if (record_parse_whole((Str){window + at, (size_t)(got - at)}, seed, &record, &body)) {
                ok = visit(context, &record, body, start + at);
                at += (int64_t)record_size(&record);
            } else {
                at++;
            }
        }
        start += at;
    }
    free(window);
    return ok;
}
