# FC=flang-22 cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.24)
project(matmul Fortran)

find_package(Polyfold REQUIRED)
add_executable(matmul matmul.f90)
target_compile_options(matmul PRIVATE -O2)
target_link_libraries(matmul PRIVATE Polyfold::Polyfold)
