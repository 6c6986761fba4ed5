# `cmake --install`, and a Debian package of the same files. The relay is inside the program.
install(TARGETS bzwhy)
configure_file(packaging/bzwhy.1 bzwhy.1 @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/bzwhy.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/bzwhy.bash RENAME bzwhy
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh reads only the first folder under /usr; every zsh reads the second elsewhere.
install(FILES packaging/bzwhy.zsh RENAME _bzwhy COMPONENT debian EXCLUDE_FROM_ALL
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES packaging/bzwhy.zsh RENAME _bzwhy COMPONENT upstream
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS
  ${CMAKE_BINARY_DIR} bzwhy Unspecified / ${CMAKE_BINARY_DIR} bzwhy debian /)
set(CPACK_PACKAGE_CONTACT "The bzwhy authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "why Bazel ran actions again, and an HTTP build cache")
set(CPACK_PACKAGE_DESCRIPTION
  "bzwhy names the cause of a Bazel rebuild, its cost and the fix. It also records\n"
  "builds, warns before a costly one, and serves an HTTP cache for Bazel.")
string(REPLACE ";" "" CPACK_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)
