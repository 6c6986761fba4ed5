"""A rule with a transition, as those that package a program for another platform have."""

flavor = rule(lambda ctx: [], build_setting = config.string(flag = True))

_to_image = transition(
    implementation = lambda settings, attr: {"//tools:flavor": attr.flavor},
    inputs = [],
    outputs = ["//tools:flavor"],
)

def _image(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".image")
    ctx.actions.run_shell(
        inputs = ctx.files.contents,
        outputs = [out],
        arguments = [file.path for file in ctx.files.contents],
        command = 'cat "$@" > ' + out.path,
        mnemonic = "Image",
    )
    return [DefaultInfo(files = depset([out]))]

image = rule(_image, attrs = {
    "contents": attr.label_list(allow_files = True, cfg = _to_image),
    "flavor": attr.string(default = "image"),
})
