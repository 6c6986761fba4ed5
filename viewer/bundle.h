// How data travels inside a page: numbers and strings, deflated and in base64, so that no text of
// the user's is ever part of the HTML. web/bundle.js reads them in the order they were written.
//
// Inflated, a bundle is the number of strings; for each, how far back a string with the same start
// is, how many bytes they share and how many follow; all the bytes that follow; and the values.
// Numbers are varints. A string's value is its index + 1, or 0 when it is used for the first time
// and so is the next in the table. Index 0 is the empty string.
#ifndef BZWHY_BUNDLE_H
#define BZWHY_BUNDLE_H

#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

typedef struct {
    const Pool *source; // what Ids refer to
    Pool strings;
    Indexes index_by_id;
    Text values;
} Bundle;

void bundle_init(Bundle *bundle, const Pool *source);
void bundle_number(Bundle *bundle, uint64_t number);
void bundle_string(Bundle *bundle, Str string);
void bundle_id(Bundle *bundle, Id id);

// The count, then each number.
void bundle_list(Bundle *bundle, const uint32_t *numbers, size_t count);

// Appends the bundle as the element `name` of a page, and closes it.
void bundle_finish(Bundle *bundle, const char *name, Text *out);

#endif
