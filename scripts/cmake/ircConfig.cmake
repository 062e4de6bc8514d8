# find_package(irc) gives:
#   irc::irc      the command, which runs on the machine that builds
#   irc::runtime  the runtime, compiled for the target; the target irc_runtime is the same, and can take settings
#   irc::libirc   the compiler as a static library, with <irc/irc.h>; irc::libirc_shared is the shared one
#   irc_add_library(NAME a.mlir ... [OPTIONS ...])     a static library, with "a.h" and "NAME/a.h"
#   irc_add_executable(NAME a.mlir ... [OPTIONS ...])  a program that starts at @main
# Sources that are not MLIR are compiled as they are.
if(TARGET irc::irc)
  return()
endif()
get_filename_component(_irc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
enable_language(C)

add_executable(irc::irc IMPORTED GLOBAL)
set_target_properties(irc::irc PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/bin/irc")

# What all of irc's C is compiled with. Without -ffp-contract=off, gcc fuses the float ops that irc keeps apart.
function(_irc_set_up target)
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
  target_link_libraries(${target} PUBLIC $<$<NOT:$<C_COMPILER_ID:MSVC>>:m>)
endfunction()

# The header is copied, since the prefix's include folder may hold the build machine's other headers.
configure_file("${_irc_prefix}/include/irc_rt.h" "${CMAKE_CURRENT_BINARY_DIR}/runtime.irc/irc_rt.h" COPYONLY)
add_library(irc_runtime STATIC EXCLUDE_FROM_ALL "${_irc_prefix}/share/irc/irc_rt.c")
add_library(irc::runtime ALIAS irc_runtime)
target_include_directories(irc_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/runtime.irc>")
_irc_set_up(irc_runtime)

if(EXISTS "${_irc_prefix}/lib/libirc.a")
  add_library(irc::libirc STATIC IMPORTED GLOBAL)
  add_library(irc::libirc_shared SHARED IMPORTED GLOBAL)
  set_target_properties(irc::libirc PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/lib/libirc.a" INTERFACE_LINK_LIBRARIES m)
  set_target_properties(irc::libirc_shared PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/lib/libirc.so.1")
  set_target_properties(irc::libirc irc::libirc_shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_irc_prefix}/include")
endif()
unset(_irc_prefix)

# Adds the rule that translates one source, and what that writes, to a target.
function(_irc_translate target source stem)
  set(outputs "${stem}.c" "${stem}.h")
  set(options)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^--weights=")
      set(option "--weights=${stem}.weights.c")
      list(APPEND outputs "${stem}.weights.c")
    elseif(option MATCHES "^--split=([2-9]|[1-9][0-9]+)$")
      math(EXPR last "${CMAKE_MATCH_1} - 1")
      foreach(part RANGE 1 ${last})
        list(APPEND outputs "${stem}.${part}.c")
      endforeach()
    endif()
    list(APPEND options "${option}")
  endforeach()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND irc::irc ${options} "${source}" -o "${stem}.c" --header "${stem}.h"
    DEPENDS "${source}" "$<TARGET_FILE:irc::irc>"
    COMMENT "Translating ${source}"
    VERBATIM)
  target_sources(${target} PRIVATE ${outputs})
endfunction()

function(_irc_add_sources target first_options)
  cmake_parse_arguments(PARSE_ARGV 2 irc "" "" OPTIONS)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.irc")
  file(MAKE_DIRECTORY "${folder}/${target}")
  foreach(source IN LISTS irc_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    if(source MATCHES "([^/]*)\\.mlir$")
      _irc_translate(${target} "${source}" "${folder}/${target}/${CMAKE_MATCH_1}" ${first_options} ${irc_OPTIONS})
    else()
      target_sources(${target} PRIVATE "${source}")
    endif()
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>" "$<BUILD_INTERFACE:${folder}/${target}>")
  _irc_set_up(${target})
  list(FIND irc_OPTIONS --single-file single_file)
  if(single_file EQUAL -1)
    target_link_libraries(${target} PUBLIC irc::runtime)
  endif()
endfunction()

function(irc_add_library name)
  add_library(${name} STATIC)
  _irc_add_sources(${name} --no-main ${ARGN})
endfunction()

function(irc_add_executable name)
  add_executable(${name})
  _irc_add_sources(${name} "" ${ARGN})
endfunction()
