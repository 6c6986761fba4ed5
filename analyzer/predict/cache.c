// Which actions run again when a disk or remote cache is turned on or off.
#include "bzwhy/bazel/cache_options.h"
#include "outlook.h"

void cache_predict(Outlook *outlook, Layer layer) {
    int version = version_number(outlook->build->bazel_version);
    bool on = cache_options_in_use(&outlook->build->options);
    bool hits_are_gone = !on && !cache_options_download_all(&layer.run->build.options, version);
    PredictedCause cause = {.prospect = on ? PREDICTED_CACHE_ON : PREDICTED_CACHE_OFF,
                            .kind = CAUSE_FLAG};
    for (const Node *node = layer.first; node < layer.end; node++) {
        const Spawn *spawn = node->spawn;
        bool switched =
            version >= VERSION_WITH_CACHE_SALT && spawn->cacheable && on != (spawn->key != 0);
        if (switched || (hits_are_gone && spawn->cache_hit))
            outlook_mark(outlook, node, &cause, false);
    }
}
