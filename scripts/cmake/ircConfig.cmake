# find_package(irc) gives:
#   irc::irc      the command, which runs on the machine that builds
#   irc::runtime  the runtime, compiled for the target; the target irc_runtime is the same, and can take settings
#   irc::libirc   the compiler as a static library, with <irc/irc.h>; irc::libirc_shared is the shared one
# and irc_add_library, irc_add_executable and irc_install_headers, which ircRules.cmake describes.
if(TARGET irc::irc)
  return()
endif()
get_filename_component(_irc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/ircRules.cmake")
_irc_enable_c()

add_executable(irc::irc IMPORTED GLOBAL)
set_target_properties(irc::irc PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/bin/@IRC@")

add_library(irc_runtime STATIC EXCLUDE_FROM_ALL "${_irc_prefix}/share/irc/irc_rt.c")
add_library(irc::runtime ALIAS irc_runtime)
_irc_set_up(irc_runtime)

# The header is copied, since the prefix's include folder may hold the build machine's other headers.
set(_irc_folder "${CMAKE_CURRENT_BINARY_DIR}/runtime.irc")
configure_file("${_irc_prefix}/include/irc_rt.h" "${_irc_folder}/irc_rt.h" COPYONLY)
target_include_directories(irc_runtime PUBLIC "$<BUILD_INTERFACE:${_irc_folder}>")
set_target_properties(irc_runtime PROPERTIES IRC_FOLDER "${_irc_folder}")

# There is one runtime for the whole project, and any library of it may be shared. Firmware has no such thing.
get_property(_irc_can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(_irc_can_share)
  set_target_properties(irc_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

if(EXISTS "${_irc_prefix}/lib/libirc.a")
  add_library(irc::libirc STATIC IMPORTED GLOBAL)
  add_library(irc::libirc_shared SHARED IMPORTED GLOBAL)
  set_target_properties(irc::libirc irc::libirc_shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_irc_prefix}/include")
  set_target_properties(irc::libirc PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/lib/libirc.a" INTERFACE_LINK_LIBRARIES m)

  foreach(_irc_file lib/libirc.so.1 lib/libirc.1.dylib bin/libirc-1.dll)
    if(EXISTS "${_irc_prefix}/${_irc_file}")
      set_target_properties(irc::libirc_shared PROPERTIES IMPORTED_LOCATION "${_irc_prefix}/${_irc_file}")
    endif()
  endforeach()
  if(EXISTS "${_irc_prefix}/lib/libirc.dll.a")
    set_target_properties(irc::libirc_shared PROPERTIES IMPORTED_IMPLIB "${_irc_prefix}/lib/libirc.dll.a")
  endif()
endif()

unset(_irc_can_share)
unset(_irc_folder)
unset(_irc_prefix)
