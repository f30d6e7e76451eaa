get_filename_component(POLYFOLD_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/../../libpolyfold.so" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/PolyfoldTarget.cmake")
