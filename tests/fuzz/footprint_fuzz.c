// What a container can say of its files, and store in a footprint. The input is a Command, a
// result, a .d file and the container's answers, with SEPARATOR between them.
#include <signal.h>
#include <unistd.h>

#include "bzwhy/base/os.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/system/footprint.h"
#include "support/support.h"

#define SEPARATOR "\n--\n"

// So that it all fits a socket that nobody reads.
enum { INPUT_LIMIT = 2048 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void compare(System *system, const System__Footprint *old, Str dependencies, Arena *arena) {
    Measurement now;
    if (!old || !footprint_measure(system, old, dependencies, arena, &now))
        return;
    if (footprint_differences(system, old, now.footprint, dependencies).count &&
        footprint_matches(old, now.footprint))
        abort();
    Text written = {0};
    footprint_write(now.footprint, &written);
    const System__Footprint *again = footprint_read(text_str(&written), arena);
    if (!again || !footprint_matches(again, now.footprint))
        abort();
    text_close(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int ends[2];
    if (size > INPUT_LIMIT || !os_socket_pair(ends))
        return 0;
    signal(SIGPIPE, SIG_IGN);
    Arena arena = {0};
    Str rest = {(const char *)data, size};
    const Reapi__Command *command =
        proto_unpack(&reapi__command__descriptor, support_cut(&rest, SEPARATOR), &arena);
    Str packed = support_cut(&rest, SEPARATOR), dependencies = support_cut(&rest, SEPARATOR);
    const Reapi__ActionResult *result =
        proto_unpack(&reapi__action_result__descriptor, packed, &arena);
    files_write_all(ends[1], rest.data, rest.size);
    shutdown(ends[1], SHUT_WR);

    SystemNotes *notes = system_notes_open("/nonexistent", 0);
    System *system = system_open_remote(notes, str("scope"), str("image"));
    system_connect(system, ends[0]);
    system_enter(system, 0);
    compare(system, footprint_read(packed, &arena), dependencies, &arena);
    if (command && result)
        compare(system, footprint_outline(command, result, &arena), dependencies, &arena);
    system_leave(system);
    system_close(system);
    system_notes_close(notes);
    close(ends[1]);
    arena_close(&arena);
    return 0;
}
