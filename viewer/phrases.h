// Stores many similar lists of words in little space. A large build's commands hold eight million
// arguments, but each is a few stretches of an earlier command and a few words of its own. So a
// list is written as ranges of one shared table, which grows by what no range supplies.
#ifndef BZWHY_PHRASES_H
#define BZWHY_PHRASES_H

#include "bzwhy/base/map.h"
#include "bzwhy/model/run.h"

// Zeroed, it is empty.
typedef struct {
    Indexes words;
    Map place_by_pair; // where in `words` two words last stood together, + 1
    Indexes ranges;    // of the last list: start, size, start, size, ...
} Phrases;

// Fills `ranges` so that they spell `list`.
void phrases_add(Phrases *phrases, List list);
void phrases_close(Phrases *phrases);

#endif
