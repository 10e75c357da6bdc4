find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
add_executable(firth_tests ${test_sources})
# Parsing GoogleTest is most of the cost of a test file, so several share one unit.
set_target_properties(firth_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 18)
target_compile_options(firth_tests PRIVATE -O0)
target_compile_definitions(firth_tests PRIVATE FIRTH_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_include_directories(firth_tests PRIVATE .)
target_link_libraries(firth_tests PRIVATE firth firth_internal GTest::gmock_main rapidcheck ZLIB::ZLIB)
gtest_discover_tests(firth_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_test(NAME command
  COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/python -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(command PROPERTIES ENVIRONMENT FIRTH_BUILD=${PROJECT_BINARY_DIR})
