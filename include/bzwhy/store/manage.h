// Maintenance of a store. Only the process that has it open for writing can do any, so a request is
// JSON that the command line either carries out itself or hands to the server:
//
//   {"do": "verify"}
//   {"do": "purge", "prefix": "ci", "unused_millis": 86400000}       both limits are optional
//   {"do": "import", "from": "/absolute/path", "prefix": ""}
//
// The reply is an object of counts, or {"error": "..."}. Any other request may run meanwhile.
#ifndef BZWHY_STORE_MANAGE_H
#define BZWHY_STORE_MANAGE_H

#include "bzwhy/store/store.h"

void manage_run(Store *store, Str request, Text *reply);

#endif
