// A result's footprint (proto/footprint.proto) names the system files behind it, and holds their
// hashes.
//
//   a compile that writes a .d file   its compiler; each header listed there, and each file that
//                                     would now be found in its place
//   a link or an archive              programs and libraries
//   any other action                  programs, libraries, headers and interpreters' modules
//
// Each also has the files and folders that its command names.
#ifndef BZWHY_SYSTEM_FOOTPRINT_H
#define BZWHY_SYSTEM_FOOTPRINT_H

#include <footprint.pb-c.h>
#include <reapi.pb-c.h>

#include "bzwhy/system/differences.h"
#include "bzwhy/system/system.h"

// The footprint in a packed ActionResult, or NULL.
System__Footprint *footprint_read(Str result, Arena *arena);
// Appends it to one.
void footprint_write(const System__Footprint *footprint, Text *result);

// A footprint with no hashes yet.
System__Footprint *footprint_outline(const Reapi__Command *command,
                                     const Reapi__ActionResult *result, Arena *arena);

// What follows needs a system that was entered. `dependencies` is the content of the .d file that
// the footprint names, if it names one.

// Machines have so many programs that no two are equal. So of the results from another, only
// compiles are checked, whose files are known exactly.
bool footprint_applies(System *system, const System__Footprint *footprint);

typedef struct {
    System__Footprint *footprint;
    Str newest;      // the file that changed last
    int64_t changed; // and when, in microseconds since 1970
    Str missing;     // a header that the system lacks, or empty
} Measurement;

// Measures the same files as `outline` does, as the system has them. False if it does not answer.
bool footprint_measure(System *system, const System__Footprint *outline, Str dependencies,
                       Arena *arena, Measurement *made);

// `made` is from `old` as its outline.
bool footprint_matches(const System__Footprint *old, const System__Footprint *made);
// Their paths last until the system is left.
FileDifferences footprint_differences(System *system, const System__Footprint *old,
                                      const System__Footprint *made, Str dependencies);

#endif
