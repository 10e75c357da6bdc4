add_executable(firth_fuzz main.cc targets.cc input_targets.cc model_targets.cc)
target_compile_definitions(firth_fuzz PRIVATE FIRTH_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_options(firth_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(firth_fuzz PRIVATE firth firth_internal)
