// Which BUILD, .bzl and module files have a say in a command's targets.
#ifndef BZWHY_PREDICT_RELEVANCE_H
#define BZWHY_PREDICT_RELEVANCE_H

#include "outlook.h"

// Each table has an entry for each of the definitions' files.
typedef struct {
    const Record *record;
    const Definitions *definitions;
    bool *matters;
    Indexes *referrers;   // among those that matter
    Indexes file_by_node; // its BUILD file + 1, or 0
    VEC(TargetPattern) patterns;
    Arena arena;
} Relevance;

void relevance_init(Relevance *relevance, const Record *record);
void relevance_close(Relevance *relevance);

// Whether the command's patterns take in targets of this package.
bool relevance_covers(const Relevance *relevance, Str package);

// The BUILD file of the package that holds a path, or NULL.
const Definition *relevance_find_package(const Relevance *relevance, Str path);

// Sets, for each node, whether its target is defined by one of these files, or by one that refers
// to them.
void relevance_mark_nodes(const Relevance *relevance, List files, bool *nodes);

#endif
