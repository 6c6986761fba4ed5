#include "stamp.h"

#include <sys/stat.h>

#include "bzwhy/base/units.h"
#include "internal.h"

enum {
    LIFETIME = 10 * 60 * MICROS,
    TOLERANCE = MICROS / 50, // the kernel's clock for files lags by up to a tick
};

void stamp_set(int fd) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    times[1].tv_sec--;
    futimens(fd, times);
}

bool stamp_is_fresh(int fd) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    int64_t changed = units_micros(status.st_ctim), age = units_now_micros() - changed;
    return llabs(changed - units_micros(status.st_mtim) - MICROS) < TOLERANCE && age >= 0 &&
           age < LIFETIME;
}
