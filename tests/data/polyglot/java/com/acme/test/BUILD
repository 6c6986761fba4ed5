java_test(
    name = "GreeterTest",
    srcs = ["GreeterTest.java"],
    main_class = "com.acme.test.GreeterTest",
    use_testrunner = False,
    deps = ["//java/com/acme/core"],
)
