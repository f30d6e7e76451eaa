# For FetchContent: builds the plugin while configuring, since its hash goes into the compile commands.
cmake_minimum_required(VERSION 3.18)

find_program(POLYFOLD_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(POLYFOLD_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/target" CACHE PATH "Where cargo builds Polyfold")
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
          "${POLYFOLD_CARGO}" build --release --locked --target-dir "${POLYFOLD_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/.."
  RESULT_VARIABLE _polyfold_status)
if(NOT _polyfold_status EQUAL 0)
  message(FATAL_ERROR "Polyfold did not build. ${CMAKE_CURRENT_LIST_DIR}/../scripts/setup installs what it needs.")
endif()

set(POLYFOLD_PLUGIN "${POLYFOLD_TARGET_DIR}/release/libpolyfold.so")
include("${CMAKE_CURRENT_LIST_DIR}/PolyfoldTarget.cmake")
