# Embeds viewer/web/ as `page_files`, so that building needs no JavaScript tools.
file(GLOB web_files CONFIGURE_DEPENDS viewer/web/*.css viewer/web/*.js viewer/web/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_files})
set(web_entries)
foreach(file ${web_files})
  get_filename_component(name ${file} NAME)
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  string(APPEND web_entries "{\"${name}\", (const unsigned char[]){${bytes}}, ${size}},\n")
endforeach()
file(CONFIGURE OUTPUT web/page_files.c CONTENT
  "#include \"${PROJECT_SOURCE_DIR}/viewer/page.h\"\nconst PageFile page_files[] = {\n${web_entries}{0}};\n")
target_sources(core PRIVATE ${CMAKE_BINARY_DIR}/web/page_files.c)
