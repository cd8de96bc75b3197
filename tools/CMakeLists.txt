# Fits the speed model and the index of rents. As a test, it checks that the committed tables and pages are what it gives.
gputco_glob_sources(calibration_sources . calibration)
add_executable(gputco_calibrate ${calibration_sources})
gputco_configure(gputco_calibrate)
target_include_directories(gputco_calibrate PRIVATE .)
target_link_libraries(gputco_calibrate PRIVATE gputco fmt::fmt)
add_test(NAME speed_calibration COMMAND gputco_calibrate check "${PROJECT_SOURCE_DIR}")
