add_library(firth STATIC)
add_library(firth::firth ALIAS firth)
target_include_directories(firth PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(firth PUBLIC cxx_std_20)

add_library(firth_layers OBJECT)
set_target_properties(firth_layers PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(firth_layers PRIVATE firth_internal
  BZip2::BZip2 ICU::i18n ICU::uc LibLZMA::LibLZMA PkgConfig::rapidjson PkgConfig::xxhash PkgConfig::zstd
  ZLIB::ZLIB)
foreach(folder platform base json options text io cluster graph gpu formats vocab corpus store model
    embed topics classify search eval report train kinds api present)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(mpi|cuda|parquet|snowball)/[^/]*$") # Chosen below.
  target_sources(firth_layers PRIVATE ${sources})
  if(FIRTH_ONE_UNIT)
    set(unit all)
  elseif(NOT FIRTH_FEW_UNITS OR folder MATCHES "^(platform|store|classify|kinds)$")
    set(unit ${folder}) # Each of those four begins about a quarter of the work.
  endif()
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
endforeach()

include(report/embed.cmake)

if(FIRTH_MPI AND MPI_CXX_FOUND)
  target_sources(firth_layers PRIVATE cluster/mpi/present.cc)
  target_link_libraries(firth_layers PRIVATE MPI::MPI_CXX)
else()
  target_sources(firth_layers PRIVATE cluster/mpi/absent.cc)
endif()

if(snowball_library AND snowball_headers)
  target_sources(firth_layers PRIVATE text/snowball/present.cc)
  target_include_directories(firth_layers SYSTEM PRIVATE ${snowball_headers})
  target_link_libraries(firth_layers PRIVATE ${snowball_library})
else()
  target_sources(firth_layers PRIVATE text/snowball/absent.cc)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(firth_layers PRIVATE gpu/cuda/present.cc gpu/cuda/kernels.cu)
  target_compile_options(firth_layers PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-use_fast_math -lineinfo>)
  target_link_libraries(firth_layers PRIVATE CUDA::cudart_static)
else()
  target_sources(firth_layers PRIVATE gpu/cuda/absent.cc)
endif()

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cc)
add_library(firth_kernels OBJECT ${sources})
target_link_libraries(firth_kernels PRIVATE firth_internal hwy::hwy)
# Highway includes a kernel's file once for each target, so kernels cannot share a unit.
set_target_properties(firth_kernels PROPERTIES UNITY_BUILD OFF)
include(${PROJECT_SOURCE_DIR}/cmake/simd.cmake)
target_compile_definitions(firth_kernels PRIVATE "HWY_DISABLED_TARGETS=(${unused_simd_targets})")
# The only places where threads race by design.
set_source_files_properties(kernels/window.cc kernels/bags.cc kernels/history.cc kernels/output_layer.cc
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

# The Python module reads Parquet through pyarrow, and leaves this part out.
add_library(firth_parquet OBJECT)
target_link_libraries(firth_parquet PRIVATE firth_internal)
if(TARGET firth_arrow)
  target_sources(firth_parquet PRIVATE formats/parquet/present.cc)
  target_link_libraries(firth_parquet PRIVATE firth_arrow)
else()
  target_sources(firth_parquet PRIVATE formats/parquet/absent.cc)
endif()

target_link_libraries(firth PRIVATE firth_layers firth_kernels firth_parquet)
