# The command-line program, its two companions, its manual page and its completions.
find_package(CURL 7.85)
find_path(GPUTCO_XLSXWRITER_INCLUDE_DIR xlsxwriter.h)
find_library(GPUTCO_XLSXWRITER_LIBRARY xlsxwriter)

add_executable(gputco_program src/cli/main.cpp)
gputco_configure(gputco_program)
set_target_properties(gputco_program PROPERTIES OUTPUT_NAME gputco INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(gputco_program PRIVATE gputco fmt::fmt)
include(cmake/SingleFile.cmake)
# Little is needed from these, and loading them would add a millisecond or two to every start.
gputco_static_libraries(rarely_needed icui18n ${gputco_abseil_libraries})
if(rarely_needed)
  target_link_libraries(gputco_program PRIVATE ${rarely_needed} ICU::uc)
  target_link_options(gputco_program PRIVATE LINKER:--as-needed)
endif()

if(CURL_FOUND)
  add_executable(gputco-fetch src/update/fetch/main.cpp)
  gputco_configure(gputco-fetch)
  set_target_properties(gputco-fetch PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(gputco-fetch PRIVATE CURL::libcurl fmt::fmt)
  add_dependencies(gputco_program gputco-fetch)
  install(TARGETS gputco-fetch)
else()
  message(STATUS "libcurl 7.85 was not found, so `gputco catalog update` will not work")
endif()

if(GPUTCO_XLSXWRITER_INCLUDE_DIR AND GPUTCO_XLSXWRITER_LIBRARY)
  add_library(gputco-xlsx MODULE src/render/xlsx_module/writer.cpp)
  gputco_configure(gputco-xlsx)
  set_target_properties(gputco-xlsx PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(gputco-xlsx SYSTEM PRIVATE "${GPUTCO_XLSXWRITER_INCLUDE_DIR}")
  target_link_libraries(gputco-xlsx PRIVATE "${GPUTCO_XLSXWRITER_LIBRARY}")
  add_dependencies(gputco_program gputco-xlsx)
  install(TARGETS gputco-xlsx DESTINATION "${CMAKE_INSTALL_LIBDIR}/gputco")
else()
  message(STATUS "libxlsxwriter was not found, so `gputco report` will not write workbooks")
endif()

install(TARGETS gputco_program)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(gputco_man tools/manual/main.cpp)
  gputco_configure(gputco_man)
  target_link_libraries(gputco_man PRIVATE gputco fmt::fmt)
  add_custom_command(OUTPUT gputco.1 gputco.bash _gputco gputco.fish DEPENDS gputco_man gputco_program
                     COMMAND gputco_man gputco.1
                     COMMAND gputco_program completion bash -o gputco.bash
                     COMMAND gputco_program completion zsh -o _gputco
                     COMMAND gputco_program completion fish -o gputco.fish)
  add_custom_target(gputco_manual ALL DEPENDS gputco.1)
  install(FILES "${PROJECT_BINARY_DIR}/gputco.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${PROJECT_BINARY_DIR}/gputco.bash" RENAME gputco
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install(FILES "${PROJECT_BINARY_DIR}/_gputco" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
  install(FILES "${PROJECT_BINARY_DIR}/gputco.fish" DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
endif()
