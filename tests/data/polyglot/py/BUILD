py_test(name = "text_test", srcs = ["text_test.py"], main = "text_test.py", deps = ["//py/lib:text"])

py_binary(name = "banner", srcs = ["banner.py"], deps = ["//py/lib:text"])

genrule(name = "banner_text", outs = ["banner.txt"], cmd = "$(location :banner) > $@", tools = [":banner"])
