// Protocol buffers. A language's rule is an aspect, so its actions belong to the proto_library.
#include "bzwhy/rules/rule_set.h"

#define PROTOC                                                                                     \
    .value_options = "--direct_dependencies --allowed_public_imports --descriptor_set_in",         \
    .input_options = "-I --proto_path= --direct_dependencies --descriptor_set_in",                 \
    .options = "protocopt", .flag_option = "protocopt", .tool_flag_option = "protocopt"

static const ActionType actions[] = {
    {.mnemonic = "GenProto", PROTOC},
    {.mnemonic = "GenProtoDescriptorSet", PROTOC, .progress = "Generating Descriptor Set "},
    {0},
};

static const char aspect_targets[] =
    "_java_proto _java_proto_lite _java_lite_proto _proto_java _java "
    "_cc_proto _proto_cc _cc _py_proto _proto_py _py_pb2 _py";

const RuleSet protobuf_rules = {
    .actions = actions,
    .lists =
        {
            [ASPECT_TARGETS] = aspect_targets,
        },
};
