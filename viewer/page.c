#include "page.h"

// No string may be parsed as HTML, and nothing fetched but from what is given for %s.
#define HEAD                                                                                       \
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                              \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "                  \
    "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; "                 \
    "connect-src %s; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'\">\n" \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                   \
    "<meta name=\"generator\" content=\"bzwhy " BZWHY_VERSION "\">\n"                              \
    "<title>bzwhy</title>\n"

static Str contents_of(const PageFile *file) {
    return (Str){(const char *)file->bytes, file->size};
}

static void add_escaped(Text *out, Str text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '<' || text.data[i] == '&')
            text_add(out, str(text.data[i] == '<' ? "&lt;" : "&amp;"));
        else
            text_add_char(out, text.data[i]);
}

static void begin(Text *out, Str plain, const char *reachable) {
    text_printf(out, HEAD, reachable);
    for (const PageFile *file = page_files; file->name; file++) {
        if (str_ends(str(file->name), ".css")) {
            text_printf(out, "<style>\n%.*s</style>\n", STR_ARG(contents_of(file)));
        } else if (str_is(str(file->name), "icon.svg")) {
            text_add(out, str("<link rel=\"icon\" href=\"data:image/svg+xml;base64,"));
            text_add_base64(out, contents_of(file));
            text_add(out, str("\">\n"));
        }
    }
    text_add(out, str("<body>\n<pre id=\"plain\">"));
    add_escaped(out, plain);
    text_add(out, str("</pre>\n"));
}

void page_begin(Text *out, Str plain) {
    begin(out, plain, "'none'");
}

void page_begin_live(Text *out, Str plain) {
    begin(out, plain, "'self'");
}

// An import map lets the modules stay as they are written, with no bundler: "#dom" is dom.js.
void page_end(Text *out, const char *module) {
    const char *separator = "";
    text_add(out, str("<script type=\"importmap\">{\"imports\": {"));
    for (const PageFile *file = page_files; file->name; file++) {
        Str extension = str(file->name);
        Str stem = str_cut(&extension, '.');
        if (!str_is(extension, "js"))
            continue;
        text_printf(out, "%s\n\"#%.*s\": \"data:text/javascript;base64,", separator, STR_ARG(stem));
        text_add_base64(out, contents_of(file));
        text_add_char(out, '"');
        separator = ",";
    }
    text_printf(out, "}}</script>\n<script type=\"module\">import \"#%s\";</script>\n</html>\n",
                module);
}

void view_html(const Report *report, const ViewOptions *options, Text *out) {
    Text plain = {0};
    (void)options; // the page always holds everything
    view_text(report, &(ViewOptions){0}, &plain);
    page_begin(out, text_str(&plain));
    text_close(&plain);
    page_add_overview(report, out);
    page_add_details(report, out);
    page_end(out, "report_page");
}
