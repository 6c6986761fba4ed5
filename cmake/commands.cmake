# Lists the subcommands for main.c: each analyzer/cli/command_NAME.c defines command_NAME.
file(GLOB command_files CONFIGURE_DEPENDS analyzer/cli/command_*.c)
set(commands)
foreach(file ${command_files})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND commands "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT cli/commands.inc CONTENT "${commands}")
target_include_directories(bzwhy PRIVATE ${CMAKE_BINARY_DIR}/cli)
