# CC=clang-22 cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
# With -DPOLYFOLD_GIT=URL instead of a prefix, the plugin is fetched and built.
cmake_minimum_required(VERSION 3.18)
project(matmul C)

if(POLYFOLD_GIT)
  include(FetchContent)
  FetchContent_Declare(Polyfold GIT_REPOSITORY "${POLYFOLD_GIT}" GIT_TAG main SOURCE_SUBDIR cmake)
  FetchContent_MakeAvailable(Polyfold)
else()
  find_package(Polyfold REQUIRED)
endif()

add_executable(matmul ../matmul.c)
target_link_libraries(matmul PRIVATE Polyfold::Polyfold)
