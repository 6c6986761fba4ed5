# Compiles proto/*.proto with protobuf-c. Sources include the result as <NAME.pb-c.h>.
find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS proto/*.proto)
set(proto_dir ${CMAKE_BINARY_DIR}/proto)
file(MAKE_DIRECTORY ${proto_dir})

set(proto_sources)
foreach(schema ${schemas})
  get_filename_component(name ${schema} NAME_WE)
  list(APPEND proto_sources ${proto_dir}/${name}.pb-c.c ${proto_dir}/${name}.pb-c.h)
endforeach()
add_custom_command(OUTPUT ${proto_sources} DEPENDS ${schemas}
  COMMAND ${PROTOC_C} --proto_path=${CMAKE_SOURCE_DIR}/proto --c_out=${proto_dir} ${schemas})

add_library(schemas STATIC ${proto_sources})
target_include_directories(schemas SYSTEM PUBLIC ${proto_dir})
target_link_libraries(schemas PUBLIC PkgConfig::LIBRARIES)
target_link_libraries(core PUBLIC schemas)
add_dependencies(generated schemas)
