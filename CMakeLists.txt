cmake_minimum_required(VERSION 3.21)
project(gputco VERSION 0.2.0 DESCRIPTION "What GPU training really costs" LANGUAGES CXX)

option(GPUTCO_BUILD_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(GPUTCO_UNITY_BUILD "Compile files in batches, which is several times as quick" ON)
option(GPUTCO_BUILD_TESTS "Build the tests" OFF)
option(GPUTCO_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/LinkDependencies.cmake)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)

file(GLOB data_files CONFIGURE_DEPENDS LIST_DIRECTORIES false data/*)
gputco_embed("${PROJECT_BINARY_DIR}/embedded.cpp" ${data_files} "${PROJECT_SOURCE_DIR}/examples/renew-buy-or-wait.yaml")

gputco_glob_sources(core_sources src base math formula text catalog training usage queue scenario resolve cost analysis
                    render)
gputco_glob_sources(interface_sources src report update cli library)
# These are built apart, so that libcurl and libxlsxwriter do not slow every start.
list(FILTER core_sources EXCLUDE REGEX "/xlsx_module/writer\\.cpp$")
list(FILTER interface_sources EXCLUDE REGEX "/(fetch|cli)/main\\.cpp$")

# A run spends little time in the commands and their reports, and optimising them fully would double their time to compile.
add_library(gputco_interface OBJECT ${interface_sources})
target_compile_options(gputco_interface PRIVATE $<$<CONFIG:Release>:-O1>)
add_library(gputco STATIC ${core_sources} $<TARGET_OBJECTS:gputco_interface> "${PROJECT_BINARY_DIR}/embedded.cpp")
add_library(gputco::gputco ALIAS gputco)
file(RELATIVE_PATH modules_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/gputco")
foreach(target gputco gputco_interface)
  gputco_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${target} PRIVATE fmt::fmt gputco::yaml gputco::utf8proc absl::time ICU::i18n ICU::uc ZLIB::ZLIB
                                          Threads::Threads ${CMAKE_DL_LIBS} "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>"
                                          "$<BUILD_INTERFACE:CLI11::CLI11>")
  target_compile_definitions(${target} PRIVATE GPUTCO_MODULE_DIR="${modules_from_program}")
endforeach()
# A program that links the library loads the module for workbooks from its run path.
target_link_options(gputco INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/gputco>")

if(GPUTCO_BUILD_PROGRAM OR GPUTCO_BUILD_TESTS)
  include(cmake/Program.cmake)
endif()
include(cmake/Install.cmake)

if(GPUTCO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()

if(GPUTCO_BUILD_TESTS OR GPUTCO_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
