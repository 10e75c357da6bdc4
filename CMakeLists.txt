cmake_minimum_required(VERSION 3.22)
project(firth VERSION 0.1.0 LANGUAGES CXX)

option(FIRTH_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FIRTH_MPI "Train on clusters, if MPI is installed" ON)
option(FIRTH_CUDA "Train on NVIDIA GPUs, if nvcc is found" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
# g++ 12 sees overlaps in std::string that are not there (GCC bug 105329).
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
if(FIRTH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's old C++ bindings")
  find_package(MPI COMPONENTS CXX)
endif()
if(FIRTH_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(FIRTH_CUDA AND CMAKE_CUDA_COMPILER)
  # Newer GPUs compile the last one's portable code when the program starts.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
  set(CMAKE_CUDA_STANDARD 17) # CMake 3.25 knows no later one.
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()

# What code inside the project needs in order to include the library's own headers.
add_library(firth_internal INTERFACE)
target_include_directories(firth_internal INTERFACE include src)
target_link_libraries(firth_internal INTERFACE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

add_subdirectory(src)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(firth_cli ${cli_sources})
set_target_properties(firth_cli PROPERTIES OUTPUT_NAME firth)
target_compile_definitions(firth_cli PRIVATE FIRTH_VERSION="${PROJECT_VERSION}")
target_compile_options(firth_cli PRIVATE -O1) # Nothing here is hot, and it builds twice as fast.
target_link_libraries(firth_cli PRIVATE firth firth_internal CLI11::CLI11)

if(FIRTH_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
