# Enables CUDA if there is an nvcc that works. One that rejects the host's compiler, or is too old
# for the GPUs below, is passed over with a warning. Until one works, each configuration looks again.
include(CheckLanguage)

# Newer GPUs compile the last one's portable code when the program starts.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
set(CMAKE_CUDA_STANDARD 17) # CMake 3.25 knows no later one.

if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  find_program(nvcc NAMES $ENV{CUDACXX} nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda
    PATH_SUFFIXES bin NO_CACHE)
  if(NOT nvcc)
    message(STATUS "No nvcc was found, so Firth is built without CUDA")
    return()
  endif()
  # The check is a project of its own, which sees only the environment.
  set(ENV{CUDACXX} "${nvcc}")
  set(ENV{CUDAARCHS} "${CMAKE_CUDA_ARCHITECTURES}")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(ENV{CUDAHOSTCXX} "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(WARNING "${nvcc} cannot compile a test program, so Firth is built without CUDA. It needs "
      "CUDA 11.8 or later, and a host compiler that nvcc accepts, which CUDAHOSTCXX can name. "
      "The log in ${CMAKE_BINARY_DIR}/CMakeFiles has nvcc's message.")
    return()
  endif()
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
