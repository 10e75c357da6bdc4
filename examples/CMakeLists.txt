foreach(name factorise words)
  add_executable(example_${name} ${name}.cc)
  target_link_libraries(example_${name} PRIVATE firth::firth)
endforeach()
