#include "systems.h"

#include <pthread.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"

typedef struct {
    uint64_t id;
    System *system;
    size_t holders;
} Guest;

struct Systems {
    SystemNotes *notes;
    System *local;
    pthread_mutex_t lock;
    VEC(Guest) guests;
};

Systems *systems_open(const char *directory, uint64_t max_size) {
    Systems *systems = memory_alloc(1, sizeof *systems);
    Arena arena = {0};
    systems->notes = system_notes_open(arena_printf(&arena, "%s/system", directory),
                                       system_notes_room(max_size));
    arena_close(&arena);
    systems->local = system_open_local(systems->notes);
    pthread_mutex_init(&systems->lock, NULL);
    return systems;
}

void systems_close(Systems *systems) {
    if (!systems)
        return;
    vec_each (guest, &systems->guests)
        system_close(guest->system);
    vec_close(&systems->guests);
    system_close(systems->local);
    system_notes_close(systems->notes);
    pthread_mutex_destroy(&systems->lock);
    free(systems);
}

System *systems_local(Systems *systems) {
    return systems->local;
}

static void forget_departed(Systems *systems) {
    size_t kept = 0;
    vec_each (guest, &systems->guests) {
        if (guest->holders || !system_is_gone(guest->system))
            systems->guests.items[kept++] = *guest;
        else
            system_close(guest->system);
    }
    systems->guests.count = kept;
}

static Guest *find_guest(const Systems *systems, uint64_t id) {
    vec_each (guest, &systems->guests)
        if (guest->id == id)
            return guest;
    return NULL;
}

System *systems_hold(Systems *systems, Str name, Str scope, Str machine) {
    uint64_t id = hash_pair(hash_str(name), hash_str(scope));
    pthread_mutex_lock(&systems->lock);
    Guest *guest = find_guest(systems, id);
    if (!guest) {
        forget_departed(systems);
        vec_push(&systems->guests,
                 (Guest){id, system_open_remote(systems->notes, scope, machine), 0});
        guest = vec_last(&systems->guests);
    }
    guest->holders++;
    System *system = guest->system;
    pthread_mutex_unlock(&systems->lock);
    return system;
}

void systems_release(Systems *systems, const System *system) {
    if (!system)
        return;
    pthread_mutex_lock(&systems->lock);
    vec_each (guest, &systems->guests)
        guest->holders -= guest->system == system;
    pthread_mutex_unlock(&systems->lock);
}
