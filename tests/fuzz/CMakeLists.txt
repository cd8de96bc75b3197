if(GPUTCO_BUILD_TESTS)
  add_executable(gputco_replay replay.cpp targets.cpp)
  gputco_configure(gputco_replay)
  target_compile_options(gputco_replay PRIVATE -O0)
  target_link_libraries(gputco_replay PRIVATE gputco fmt::fmt)
  add_test(NAME fuzz_cases COMMAND gputco_replay "${CMAKE_CURRENT_SOURCE_DIR}/cases")
endif()

if(GPUTCO_FUZZ)
  # Only the layers that parse, compiled again with the sanitizers. This needs Clang.
  gputco_glob_sources(parser_sources ../../src base math formula text catalog training usage queue scenario resolve)
  set(embedded "${PROJECT_BINARY_DIR}/embedded.cpp")
  set_source_files_properties("${embedded}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  add_executable(gputco_fuzz main.cpp targets.cpp ${parser_sources} "${embedded}")
  gputco_configure(gputco_fuzz)
  target_include_directories(gputco_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(gputco_fuzz PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(gputco_fuzz PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                                             -fno-sanitize-recover=undefined)
  target_link_options(gputco_fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(gputco_fuzz PRIVATE fmt::fmt gputco::yaml gputco::utf8proc absl::time ZLIB::ZLIB
                                            ICU::i18n ICU::uc Threads::Threads nlohmann_json::nlohmann_json)
endif()
