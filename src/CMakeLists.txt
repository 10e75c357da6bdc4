add_library(firth STATIC)
add_library(firth::firth ALIAS firth)
target_include_directories(firth PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(firth PUBLIC cxx_std_20)

# One folder of the library, with the outside libraries that it alone may use.
function(add_layer folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(firth_${folder} OBJECT ${sources})
  target_link_libraries(firth_${folder} PRIVATE firth_internal ${ARGN})
  target_link_libraries(firth PRIVATE firth_${folder})
endfunction()

add_layer(base PkgConfig::xxhash)
add_layer(text ICU::uc)
add_layer(io BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::rapidjson PkgConfig::zstd ZLIB::ZLIB)
add_layer(kernels hwy::hwy)
add_layer(cluster)
add_layer(graph)
add_layer(gpu)
add_layer(corpus)
add_layer(store)
add_layer(model)
add_layer(embed)
add_layer(topics)
add_layer(query)
add_layer(report)
add_layer(api)

include(report/embed.cmake)

if(FIRTH_MPI AND MPI_CXX_FOUND)
  target_sources(firth_cluster PRIVATE cluster/mpi/present.cc)
  target_link_libraries(firth_cluster PRIVATE MPI::MPI_CXX)
else()
  target_sources(firth_cluster PRIVATE cluster/mpi/absent.cc)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(firth_gpu PRIVATE gpu/cuda/present.cc gpu/cuda/kernels.cu)
  target_compile_options(firth_gpu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-use_fast_math -lineinfo>)
  target_link_libraries(firth_gpu PRIVATE CUDA::cudart_static)
else()
  target_sources(firth_gpu PRIVATE gpu/cuda/absent.cc)
endif()

# Highway includes a kernel's file once for each target, so kernels cannot share a unit.
set_target_properties(firth_kernels PROPERTIES UNITY_BUILD OFF)
# Tiles are arrays of vectors, which SVE and RVV do not allow; Arm machines use NEON.
target_compile_definitions(firth_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# The one place where threads race by design.
set_source_files_properties(kernels/rounds.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
