# The program as one file that needs nothing but glibc: the target gputco_single_file, which is built only on request.

# Each stands before those that it needs.
set(gputco_abseil_libraries absl_time absl_civil_time absl_time_zone absl_strings absl_strings_internal absl_int128
                            absl_throw_delegate absl_base absl_spinlock_wait absl_raw_logging_internal absl_log_severity)

# The archives of these libraries, from the folder of the system's ICU; or nothing, unless all of them are there.
function(gputco_static_libraries result)
  cmake_path(GET ICU_I18N_LIBRARY PARENT_PATH folder)
  set(${result} "" PARENT_SCOPE)
  set(archives "")
  foreach(name IN LISTS ARGN)
    if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT EXISTS "${folder}/lib${name}.a")
      return()
    endif()
    list(APPEND archives "${folder}/lib${name}.a")
  endforeach()
  set(${result} ${archives} PARENT_SCOPE)
endfunction()

gputco_static_libraries(all_archives yaml-cpp utf8proc z icui18n icuuc icudata ${gputco_abseil_libraries})
if(NOT all_archives)
  message(STATUS "Some static libraries were not found, so there is no target gputco_single_file")
  return()
endif()

# Debian has no archive of fmt. Compiled from its headers, this keeps the functions that the shared library would supply.
file(CONFIGURE OUTPUT fmt_functions.cpp CONTENT "#define FMT_HEADER_ONLY\n#include <fmt/format.h>\n")
set_source_files_properties("${PROJECT_BINARY_DIR}/fmt_functions.cpp" PROPERTIES COMPILE_OPTIONS -fkeep-inline-functions)

add_executable(gputco_single_file EXCLUDE_FROM_ALL src/cli/main.cpp "${PROJECT_BINARY_DIR}/fmt_functions.cpp")
gputco_configure(gputco_single_file)
set_target_properties(gputco_single_file PROPERTIES OUTPUT_NAME gputco RUNTIME_OUTPUT_DIRECTORY packages)
target_include_directories(gputco_single_file PRIVATE "$<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>")
# The library is linked as a file, without the shared libraries that its target would bring along.
add_dependencies(gputco_single_file gputco)
set_property(TARGET gputco_single_file PROPERTY LINK_DEPENDS "$<TARGET_FILE:gputco>")
target_link_libraries(gputco_single_file PRIVATE "$<TARGET_FILE:gputco>" ${all_archives} Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(gputco_single_file PRIVATE -static-libstdc++ -static-libgcc -s)
