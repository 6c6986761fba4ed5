# The HTTP parser. Debian 12 has no libllhttp-dev, but its node-llhttp installs the C sources.
pkg_check_modules(LLHTTP QUIET IMPORTED_TARGET libllhttp)
if(LLHTTP_FOUND)
  target_link_libraries(core PUBLIC PkgConfig::LLHTTP)
else()
  find_path(LLHTTP_SOURCES llhttp.c PATHS /usr/share/llhttp REQUIRED)
  find_path(LLHTTP_HEADERS llhttp.h PATHS /usr/share/include/llhttp REQUIRED)
  add_library(llhttp STATIC
    ${LLHTTP_SOURCES}/api.c ${LLHTTP_SOURCES}/http.c ${LLHTTP_SOURCES}/llhttp.c)
  target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_HEADERS})
  target_compile_options(llhttp PRIVATE -w)
  target_link_libraries(core PUBLIC llhttp)
  # Its licence asks that its notice travel with the program.
  install(FILES /usr/share/doc/node-llhttp/copyright TYPE DOC RENAME copyright.llhttp OPTIONAL)
endif()
