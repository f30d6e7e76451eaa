# CC=clang-22 PKG_CONFIG_PATH=PREFIX/lib/pkgconfig meson setup build && meson compile -C build
project('matmul', 'c', default_options: ['buildtype=release'])
executable('matmul', '../matmul.c', dependencies: dependency('polyfold'))
