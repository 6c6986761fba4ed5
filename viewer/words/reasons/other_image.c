// A container of another image, whose results are cached apart.
#include "../wording.h"

void word_other_image(Wording *w) {
    const BuildChange *image = w->diagnosis->changes.items;
    w->cause->changes_told = true;
    w->cause->subject = image->after;
    w->cause->title = say(w, "Another image: %s", say_arrow(w, image, 44));
    say_detail(w, "The new container began with no results, and bzwhy caches those of each image "
                  "apart, because Bazel cannot tell their system compilers apart.");
    w->cause->fix.text = "Keep to one image. If both have the same compilers and libraries, give "
                         "them one cache: bzwhy docker run --prefix NAME";
}
