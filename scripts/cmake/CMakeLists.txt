# For FetchContent's SOURCE_SUBDIR, or add_subdirectory: installs this checkout inside the build folder, with the
# compiler of the machine that builds, and then does what find_package(irc) does.
cmake_minimum_required(VERSION 3.18)
set(IRC_CC_FOR_BUILD cc CACHE STRING "The C compiler that builds irc itself")
set(IRC_CFLAGS_FOR_BUILD -O2 CACHE STRING "Its flags")

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
file(GLOB_RECURSE sources "${root}/compiler/*" "${root}/runtime/*" "${root}/scripts/cmake/*")
foreach(source IN LISTS sources)
  if("${source}" IS_NEWER_THAN "${prefix}/lib/cmake/irc/ircConfig.cmake")
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E env --unset=DESTDIR --unset=AR --unset=IRC_EMULATOR
              "CC=${IRC_CC_FOR_BUILD}" "CFLAGS=${IRC_CFLAGS_FOR_BUILD}" sh "${root}/scripts/install" "${prefix}"
      RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "irc could not be built with ${IRC_CC_FOR_BUILD}")
    endif()
    break()
  endif()
endforeach()
include("${prefix}/lib/cmake/irc/ircConfig.cmake")
