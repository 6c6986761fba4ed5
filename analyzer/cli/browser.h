// For --open: keeps a page where a browser can read it, and starts the user's browser.
#ifndef BZWHY_CLI_BROWSER_H
#define BZWHY_CLI_BROWSER_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"

// Saves `page` among the last few in the user's cache directory, and opens it.
bool browser_show(Str page, Error *error);

// Says where the page is, and shows it if there is a browser. Does not wait for that.
void browser_open(const char *path);

#endif
