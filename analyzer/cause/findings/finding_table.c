// Equal findings are stored once.
#include "bzwhy/base/hash.h"
#include "findings.h"

uint32_t findings_intern(Collector *collector, CauseKind kind, Difference what, uint32_t spawn) {
    Inquiry *inquiry = collector->inquiry;
    uint64_t hash =
        hash_pair(map_pair(kind << 8 | what.kind, what.name), map_pair(what.before, what.after));
    // What is found of an unchanged spawn is about that spawn alone.
    if (what.kind == DIFFERENCE_NONE || what.kind == DIFFERENCE_KEY ||
        what.kind == DIFFERENCE_EXIT_CODE)
        hash += spawn;
    uint32_t *slot = map_slot(&collector->finding_by_hash, hash);
    if (!*slot) {
        vec_push(&inquiry->findings, (Finding){.kind = kind, .what = what, .spawn = spawn});
        *slot = (uint32_t)inquiry->findings.count;
    }
    return *slot - 1;
}
