# Defines the target firth_arrow if Arrow's C++ libraries are installed, as by conda-forge's
# libparquet. Debian 12 has no such package, so it also takes them from the pyarrow of
# Python_EXECUTABLE, whose wheel has the libraries and their headers.
find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND)
  add_library(firth_arrow INTERFACE IMPORTED GLOBAL)
  target_link_libraries(firth_arrow INTERFACE Parquet::parquet_shared)
elseif(Python_EXECUTABLE AND NOT SKBUILD) # pip's environment for building does not last.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
      "from importlib.util import find_spec; print(*find_spec('pyarrow').submodule_search_locations)"
    OUTPUT_VARIABLE pyarrow_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(pyarrow_folder)
    file(GLOB pyarrow_libraries ${pyarrow_folder}/libparquet.so.* ${pyarrow_folder}/libarrow.so.*)
    add_library(firth_arrow INTERFACE IMPORTED GLOBAL)
    target_include_directories(firth_arrow INTERFACE ${pyarrow_folder}/include)
    target_link_libraries(firth_arrow INTERFACE ${pyarrow_libraries})
  endif()
endif()
