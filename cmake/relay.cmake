# The relay is built into bzwhy, which thus stays one file.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS -static)
check_c_source_compiles("#include <sys/inotify.h>\nint main(void) { return inotify_init(); }"
  BZWHY_CAN_BUILD_RELAY)
unset(CMAKE_REQUIRED_LINK_OPTIONS)

if(BZWHY_CAN_BUILD_RELAY)
  add_subdirectory(analyzer/docker/relay)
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
