cmake_minimum_required(VERSION 3.18)
project(bzwhy VERSION 0.1.0 LANGUAGES C CXX)

option(BZWHY_TESTS "Build the unit tests and benchmark programs" OFF)
option(BZWHY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(BZWHY_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 BZWHY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla -Werror
  $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
if(BZWHY_SANITIZE)
  add_compile_options(-fsanitize=${BZWHY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BZWHY_SANITIZE})
endif()
if(BZWHY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  libprotobuf-c libzstd zlib libuv jansson libxxhash openssl libcrypt lmdb libcurl)
find_package(simdjson REQUIRED)

# Everything but the command line, so that tests link what users run.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS analyzer/*.c analyzer/*.cc viewer/*.c)
list(FILTER core_sources EXCLUDE REGEX "/analyzer/(cli|docker/relay)/")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC include)
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES simdjson::simdjson Threads::Threads m)

file(GLOB cli_sources CONFIGURE_DEPENDS analyzer/cli/*.c)
add_executable(bzwhy ${cli_sources})
target_link_libraries(bzwhy PRIVATE core)

# The generated sources, which static analysis needs without a whole build.
add_custom_target(generated)

file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
add_subdirectory(tests)
