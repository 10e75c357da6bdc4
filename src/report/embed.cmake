# Joins the report's HTML, style and scripts into one string of the library. A line of page.html such
# as /*{{style.css}}*/ stands for that file.
file(GLOB parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ ${CMAKE_CURRENT_LIST_DIR}/page/page.html page)
foreach(part ${parts})
  cmake_path(GET part FILENAME name)
  file(READ ${part} content)
  string(REPLACE "/*{{${name}}}*/" "${content}" page "${page}")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/blank_page.cc.in blank_page.cc @ONLY)
target_sources(firth_layers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cc)
