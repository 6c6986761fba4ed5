package(default_visibility = ["//visibility:public"])

java_binary(name = "app", srcs = ["App.java"], main_class = "com.acme.app.App", deps = ["//java/com/acme/core"])
