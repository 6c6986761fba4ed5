# The relay runs in containers of any libc, so it is static. This is also a project of its own, to
# build a relay for another CPU with nothing but a C compiler and xxhash.h.
cmake_minimum_required(VERSION 3.18)
project(relay LANGUAGES C)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../../.. ABSOLUTE)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(name base/arena base/error base/files base/memory base/os_linux base/program base/str
    base/text base/units base/vec model/build model/build_fields model/refetch model/wall
    bazel/cache_options bazel/flag_effects
    bazel/flags bazel/output_base bazel/paths bazel/project_file bazel/target_pattern bazel/version
    bazel/option bazel/bazelrc bazel/invocation
    bazel/log_failure bazel/log_options bazel/private_log docker/tunnel base/map system/compiler
    system/survey system/survey_format system/survey_socket system/walk)
  list(APPEND sources ${root}/analyzer/${name}.c)
endforeach()

add_executable(relay ${sources})
target_include_directories(relay PRIVATE ${root}/include)
target_compile_definitions(relay PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_compile_options(relay PRIVATE -O2 -ffunction-sections -fdata-sections -fno-sanitize=all)
target_link_options(relay PRIVATE -static -s -pthread -Wl,--gc-sections -fno-sanitize=all)
# The sanitizers' runtimes cannot be linked statically, but traps need none.
if(BZWHY_SANITIZE MATCHES undefined)
  target_compile_options(relay PRIVATE -fsanitize=undefined -fsanitize-undefined-trap-on-error)
endif()
