add_executable(bench_rates rates.cc peak.cc)
set_target_properties(bench_rates PROPERTIES UNITY_BUILD OFF)
target_include_directories(bench_rates PRIVATE .)
target_compile_definitions(bench_rates PRIVATE $<TARGET_PROPERTY:firth_kernels,COMPILE_DEFINITIONS>)
target_link_libraries(bench_rates PRIVATE firth firth_internal hwy::hwy)

add_executable(bench_planted planted.cc)
target_link_libraries(bench_planted PRIVATE firth firth_internal)

find_package(Boost REQUIRED COMPONENTS context)
add_executable(bench_emulated EXCLUDE_FROM_ALL emulated.cc ../tests/gpu/emulator.cc
  $<TARGET_OBJECTS:firth_commands>)
target_include_directories(bench_emulated PRIVATE ../tests)
target_link_libraries(bench_emulated PRIVATE firth firth_internal Boost::context)
