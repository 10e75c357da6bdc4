# `cmake --install` gives the command, the headers, and a package for find_package(firth). The
# installed library is a shared one, so that its users need none of its libraries' own packages.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_target_property(layers firth LINK_LIBRARIES)
add_library(firth_shared SHARED)
target_link_libraries(firth_shared PRIVATE ${layers})
target_include_directories(firth_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(firth_shared PUBLIC cxx_std_20)
set_target_properties(firth_shared PROPERTIES OUTPUT_NAME firth EXPORT_NAME firth LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(pyarrow_libraries) # The installed programs must outlive the build's virtual environment.
  install(FILES ${pyarrow_libraries} DESTINATION ${CMAKE_INSTALL_LIBDIR}/firth)
  set_target_properties(firth_cli PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/firth)
  set_target_properties(firth_shared PROPERTIES INSTALL_RPATH $ORIGIN/firth)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/firth)
write_basic_package_version_file(firth-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS firth_cli)
install(TARGETS firth_shared EXPORT firth-config)
install(DIRECTORY include/firth TYPE INCLUDE)
install(EXPORT firth-config NAMESPACE firth:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/firth-config-version.cmake DESTINATION ${package_folder})
