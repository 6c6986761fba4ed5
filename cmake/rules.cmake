# Lists the files of analyzer/rules/languages/ as `rule_sets`, so that a language is one file.
file(GLOB languages CONFIGURE_DEPENDS analyzer/rules/languages/*.c)
set(declarations)
set(entries)
foreach(file ${languages})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND declarations "extern const RuleSet ${name}_rules;\n")
  string(APPEND entries "&${name}_rules, ")
endforeach()
file(CONFIGURE OUTPUT rules/rule_sets.c CONTENT "#include \"bzwhy/rules/rule_set.h\"
${declarations}const RuleSet *const rule_sets[] = {${entries}0};\n")
target_sources(core PRIVATE ${CMAKE_BINARY_DIR}/rules/rule_sets.c)
