# The kernels' tests on emulated Arm processors, for `make test-arm`. Only the kernels are optimised,
# and only they are compiled again for each processor.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE all_tests CONFIGURE_DEPENDS ../*_test.cc)
set(sources ../support/support.cc)
foreach(source ${all_tests})
  file(STRINGS ${source} suites REGEX "^FIRTH_ON_EVERY_TARGET")
  if(suites)
    list(APPEND sources ${source})
  endif()
endforeach()
add_library(kernel_tests OBJECT ${sources})
target_compile_definitions(kernel_tests PRIVATE FIRTH_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_include_directories(kernel_tests PRIVATE ..)
target_link_libraries(kernel_tests PUBLIC firth_internal GTest::gmock_main rapidcheck ZLIB::ZLIB hwy::hwy)

add_custom_target(arm_tests)
get_target_property(kernels firth_kernels SOURCES)
# They make tens of thousands of tiny sweeps, which takes minutes under emulation.
set(too_slow *.VisitsStates*:*.DrawsOneToken*)

# Runs the tests of one of Highway's targets on one of QEMU's processors. Flags may follow.
function(test_on target processor)
  add_executable(tests_${target} ${kernels})
  set_target_properties(tests_${target} PROPERTIES UNITY_BUILD OFF)
  target_compile_definitions(tests_${target} PRIVATE $<TARGET_PROPERTY:firth_kernels,COMPILE_DEFINITIONS>)
  target_compile_options(tests_${target} PRIVATE -O3 ${ARGN})
  target_link_libraries(tests_${target} PRIVATE kernel_tests firth_layers firth_parquet)
  add_dependencies(arm_tests tests_${target})
  add_test(NAME ${target} COMMAND qemu-aarch64 -L ${CMAKE_SYSROOT} -cpu ${processor}
    $<TARGET_FILE:tests_${target}> --gtest_filter=Simd/*/${target}:-${too_slow})
  # GoogleTest succeeds when the processor lacks the target, and no test is left.
  set_tests_properties(${target} PROPERTIES TIMEOUT 300 FAIL_REGULAR_EXPRESSION " 0 tests from")
endfunction()

test_on(NEON neoverse-n1)
test_on(SVE2_128 max,sve128=on,pauth=off -march=armv8.5-a+sve2-aes -msve-vector-bits=128)
test_on(SVE_256 max,sve256=on,pauth=off -march=armv8.4-a+sve -msve-vector-bits=256)
