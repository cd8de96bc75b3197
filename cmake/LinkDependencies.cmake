# What a program must link beside the static library. The installed package includes this file too.
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(yaml-cpp REQUIRED)

if(NOT TARGET gputco::yaml)
  # yaml-cpp 0.8 put its target in a namespace.
  add_library(gputco::yaml INTERFACE IMPORTED)
  if(TARGET yaml-cpp::yaml-cpp)
    target_link_libraries(gputco::yaml INTERFACE yaml-cpp::yaml-cpp)
  else()
    target_link_libraries(gputco::yaml INTERFACE yaml-cpp)
  endif()
endif()

if(NOT TARGET gputco::utf8proc)
  find_path(GPUTCO_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(GPUTCO_UTF8PROC_LIBRARY utf8proc REQUIRED)
  add_library(gputco::utf8proc UNKNOWN IMPORTED)
  set_target_properties(gputco::utf8proc PROPERTIES IMPORTED_LOCATION "${GPUTCO_UTF8PROC_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${GPUTCO_UTF8PROC_INCLUDE_DIR}")
endif()
