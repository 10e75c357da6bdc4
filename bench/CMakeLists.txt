add_executable(bench_rates rates.cc peak.cc)
set_target_properties(bench_rates PROPERTIES UNITY_BUILD OFF)
target_include_directories(bench_rates PRIVATE .)
target_compile_definitions(bench_rates PRIVATE $<TARGET_PROPERTY:firth_kernels,COMPILE_DEFINITIONS>)
target_link_libraries(bench_rates PRIVATE firth firth_internal hwy::hwy)

add_executable(bench_planted planted.cc)
target_link_libraries(bench_planted PRIVATE firth firth_internal)
