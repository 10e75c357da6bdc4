find_package(Boost REQUIRED COMPONENTS context)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
list(FILTER test_sources EXCLUDE REGEX "/cuda/[^/]*$") # A program of its own, below.
add_executable(firth_tests ${test_sources} ../fuzz/targets.cc ../fuzz/input_targets.cc
  ../fuzz/model_targets.cc)
# Parsing GoogleTest is most of the cost of a test file, so they share one unit.
set_target_properties(firth_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(firth_tests PRIVATE -O0)
set_source_files_properties(gpu/emulator.cc PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(firth_tests PRIVATE FIRTH_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
set_property(TARGET firth_tests APPEND PROPERTY COMPILE_DEFINITIONS FIRTH_HAS_ARROW=$<TARGET_EXISTS:firth_arrow>)
target_include_directories(firth_tests PRIVATE .)
target_link_libraries(firth_tests PRIVATE firth firth_internal GTest::gmock_main rapidcheck ZLIB::ZLIB
  Boost::context hwy::hwy)
gtest_discover_tests(firth_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_test(NAME command
  COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/python -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/cli)
# The suites in Python are the longest, so they start first.
set_tests_properties(command PROPERTIES COST 1000 TIMEOUT 900 ENVIRONMENT FIRTH_BUILD=${PROJECT_BINARY_DIR})

if(FIRTH_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES COST 1000 TIMEOUT 900
    ENVIRONMENT "FIRTH_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  add_test(NAME tutorials COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/manual)
  set_tests_properties(tutorials PROPERTIES COST 1000 TIMEOUT 900 ENVIRONMENT FIRTH_BUILD=${PROJECT_BINARY_DIR})
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(firth_cuda_tests gpu/cuda/current_device_test.cc ../src/gpu/cuda/present.cc
    ../src/base/fail.cc)
  set_target_properties(firth_cuda_tests PROPERTIES UNITY_BUILD OFF)
  target_include_directories(firth_cuda_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(firth_cuda_tests PRIVATE firth_internal GTest::gtest_main)
  add_test(NAME cuda_current_device COMMAND firth_cuda_tests)

  foreach(architecture 75 80 90)
    add_test(NAME no_register_spills_sm_${architecture}
      COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -use_fast_math -arch=sm_${architecture} -cubin
        -Xptxas -warn-spills,-warn-lmem-usage,-Werror -I${PROJECT_SOURCE_DIR}/src
        ${PROJECT_SOURCE_DIR}/src/gpu/cuda/kernels.cu -o kernels_${architecture}.cubin)
  endforeach()
endif()
