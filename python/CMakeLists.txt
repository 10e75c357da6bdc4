find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc)
if(SKBUILD_SABI_VERSION)
  # For the stable ABI of Python 3.10, nanobind's own part must come from the nanobind-backend package.
  nanobind_add_module(_core NB_SUPPRESS_WARNINGS BACKEND_MODULE nanobind_backend ${sources})
else()
  nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
  set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)
  target_compile_options(nanobind-static PRIVATE -Wno-shadow)
endif()
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(_core PRIVATE FIRTH_VERSION="${PROJECT_VERSION}")
add_library(firth_without_parquet STATIC)
target_link_libraries(firth_without_parquet PRIVATE firth_layers firth_kernels)
target_link_libraries(_core PRIVATE firth_commands firth_without_parquet firth_internal)
# Other extensions bring their own Highway and fmt, so nothing but the module's entry is visible.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core DESTINATION firth COMPONENT wheel)
  install(FILES _firth_command.py DESTINATION . COMPONENT wheel)
else()
  # With this folder of the build on PYTHONPATH, `import firth` finds the sources as they are now.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY firth)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/firth)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} firth/*.py _firth_command.py)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
