# A project outside Firth, as its users would write one.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)

find_package(firth 0.1 REQUIRED)
add_executable(words words.cc)
target_link_libraries(words PRIVATE firth::firth)
