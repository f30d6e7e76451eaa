# Defines Polyfold::Polyfold for the plugin at POLYFOLD_PLUGIN.

get_property(_polyfold_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
list(FILTER _polyfold_languages INCLUDE REGEX "^(C|CXX|Fortran)$")
set(_polyfold_supported "")
set(_polyfold_problem "")
foreach(_language IN LISTS _polyfold_languages)
  set(_compiler "${CMAKE_${_language}_COMPILER_ID} ${CMAKE_${_language}_COMPILER_VERSION}")
  if(_compiler MATCHES "^(Clang|LLVMFlang) 22\\.")
    list(APPEND _polyfold_supported ${_language})
  else()
    string(APPEND _polyfold_problem "The ${_language} compiler is ${_compiler}. ")
  endif()
endforeach()
if(_polyfold_problem)
  set(_severity FATAL_ERROR)
  if(_polyfold_supported)
    set(_severity WARNING)
  endif()
  message(${_severity} "Polyfold loads only into LLVM 22. ${_polyfold_problem}"
                       "Configure a new build folder with CC=clang-22 CXX=clang++-22 FC=flang-22.")
endif()

# The plugin's hash is part of each command, so a new plugin rebuilds the objects and misses in compiler caches.
file(SHA256 "${POLYFOLD_PLUGIN}" _polyfold_build)
string(SUBSTRING "${_polyfold_build}" 0 16 _polyfold_build)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${POLYFOLD_PLUGIN}")

if(NOT TARGET Polyfold::Polyfold)
  list(JOIN _polyfold_supported "," _polyfold_supported)
  add_library(Polyfold::Polyfold INTERFACE IMPORTED GLOBAL)
  target_compile_options(Polyfold::Polyfold INTERFACE
    "$<$<COMPILE_LANGUAGE:${_polyfold_supported}>:-fpass-plugin=${POLYFOLD_PLUGIN}>"
    "$<$<COMPILE_LANGUAGE:${_polyfold_supported}>:SHELL:-mllvm -polyfold-build=${_polyfold_build}>")
  # ThinLTO optimizes loops in the linker, and only lld can load the plugin there. Its cache needs the hash too.
  target_link_options(Polyfold::Polyfold INTERFACE
    "$<$<LINK_LANGUAGE:${_polyfold_supported}>:-fuse-ld=lld>"
    "$<$<LINK_LANGUAGE:${_polyfold_supported}>:-Wl,--load-pass-plugin=${POLYFOLD_PLUGIN}>"
    "$<$<LINK_LANGUAGE:${_polyfold_supported}>:-Wl,-mllvm=-load=${POLYFOLD_PLUGIN}>"
    "$<$<LINK_LANGUAGE:${_polyfold_supported}>:-Wl,-mllvm=-polyfold-build=${_polyfold_build}>")
endif()
