# The relay runs in containers of any libc, so it is static. It is built into bzwhy, which thus
# stays one file.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS -static)
check_c_source_compiles("#include <sys/inotify.h>\nint main(void) { return inotify_init(); }"
  BZWHY_CAN_BUILD_RELAY)
unset(CMAKE_REQUIRED_LINK_OPTIONS)

if(BZWHY_CAN_BUILD_RELAY)
  file(GLOB relay_sources CONFIGURE_DEPENDS analyzer/docker/relay/*.c)
  foreach(name base/arena base/error base/files base/memory base/os_linux base/str base/text base/units base/vec
      model/facts model/option history/bazelrc history/invocation docker/tunnel)
    list(APPEND relay_sources analyzer/${name}.c)
  endforeach()
  add_executable(relay ${relay_sources})
  target_include_directories(relay PRIVATE include)
  # The sanitizers' runtimes cannot be linked statically.
  target_compile_options(relay PRIVATE -fno-sanitize=all -ffunction-sections -fdata-sections)
  target_link_options(relay PRIVATE -fno-sanitize=all -static -s -Wl,--gc-sections)
  target_link_libraries(relay PRIVATE Threads::Threads)
  set(relay_file $<TARGET_FILE:relay>)
else()
  message(WARNING "No static Linux program can be linked here, so `bzwhy docker` will need "
    "BZWHY_RELAY. On Linux, install the static C library.")
  set(relay_file /dev/null)
endif()

# An array, since compiler caches do not see a change in a file that the assembler includes.
add_custom_command(OUTPUT relay_program.c
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/embed-relay ${relay_file} relay_program.c
  DEPENDS cmake/embed-relay ${relay_file} VERBATIM)
target_sources(core PRIVATE ${CMAKE_BINARY_DIR}/relay_program.c)
