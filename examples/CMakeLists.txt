add_executable(example_words words.cc)
target_link_libraries(example_words PRIVATE firth::firth)
