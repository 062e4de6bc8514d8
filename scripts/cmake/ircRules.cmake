# irc_add_library(NAME [STATIC|SHARED|MODULE|OBJECT] [EXCLUDE_FROM_ALL] a.mlir ... [OPTIONS ...])
#   A library, static by default, with "a.h" and "NAME/a.h". Sources that are not MLIR are compiled as they are.
# irc_add_executable(NAME [EXCLUDE_FROM_ALL] a.mlir ... [OPTIONS ...])
#   A program that starts at @main.
#   With --weights=NAME.bin, the property IRC_WEIGHTS of either kind of target lists the files of weights.
# irc_install_headers(NAME [DESTINATION include] [COMPONENT ...])
#   Installs a library's headers and the runtime's, and points the exported target at them.

# A language is enabled for one directory and those below it, and not from within a function. So the rules are macros.
macro(_irc_enable_c)
  if(NOT CMAKE_C_COMPILER_LOADED OR NOT CMAKE_C_COMPILE_OBJECT)
    enable_language(C)
  endif()
endmacro()

macro(irc_add_library)
  _irc_enable_c()
  _irc_add_library(${ARGV})
endmacro()

macro(irc_add_executable)
  _irc_enable_c()
  _irc_add_executable(${ARGV})
endmacro()

# Not target_link_libraries, which would decide for the project whether its own calls must have PUBLIC or PRIVATE.
function(_irc_link target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${library}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${library}")
endfunction()

# What all of irc's C is compiled with. Without -ffp-contract=off, gcc fuses the float ops that irc keeps apart.
function(_irc_set_up target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang,ARMClang>:-ffp-contract=off>)
    _irc_link(${target} m)
  endif()
endfunction()

# The runtime is no dependency of an exported target: each library holds the very object that it was built for. A
# linker takes that from the first archive that has it.
function(_irc_link_runtime target)
  get_target_property(folder irc_runtime IRC_FOLDER)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  _irc_link(${target} "$<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:irc_runtime>>")

  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|SHARED)_LIBRARY$")
    target_sources(${target} PRIVATE "$<TARGET_OBJECTS:irc_runtime>")
  endif()
endfunction()

# Sets `path` to where a source is, or will be generated, and `relative` to that path within its directory.
function(_irc_locate source)
  get_filename_component(path "${source}" ABSOLUTE)
  get_source_file_property(is_generated "${path}" GENERATED)
  if(NOT EXISTS "${path}" AND NOT is_generated)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  file(RELATIVE_PATH relative "${CMAKE_CURRENT_BINARY_DIR}" "${path}")
  if(relative MATCHES "^\\.\\./" OR IS_ABSOLUTE "${relative}")
    file(RELATIVE_PATH relative "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
  endif()
  string(REGEX REPLACE "\\.\\./|:/" "__/" relative "${relative}")

  set(path "${path}" PARENT_SCOPE)
  set(relative "${relative}" PARENT_SCOPE)
endfunction()

# Adds the rule that translates one source, and what that writes, to a target.
function(_irc_translate target source stem)
  set(options)
  set(weights)
  set(part_count 1)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^--weights=")
      set(weights "${stem}.weights.c")
      if(option MATCHES "\\.bin$")
        set(weights "${stem}.weights.bin")
      endif()
      set(option "--weights=${weights}")
    elseif(option MATCHES "^--split=([0-9]+)$")
      set(part_count ${CMAKE_MATCH_1})
    elseif(option MATCHES "--(split|weights)")
      message(FATAL_ERROR "${target}: --${CMAKE_MATCH_1} decides which files there are, so it must be one word, "
                          "with `=`, outside any generator expression")
    endif()
    list(APPEND options "${option}")
  endforeach()

  set(outputs "${stem}.c" "${stem}.h" ${weights})
  set(part 1)
  while(part LESS part_count)
    list(APPEND outputs "${stem}.${part}.c")
    math(EXPR part "${part} + 1")
  endwhile()

  # The options go as one list, which a generator expression may leave empty, or lengthen.
  get_filename_component(folder "${stem}" DIRECTORY)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND irc::irc "${source};${options}" -o "${stem}.c" --header "${stem}.h"
    DEPENDS "${source}" "$<TARGET_FILE:irc::irc>"
    COMMENT "Translating ${source}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${outputs})
  if(weights MATCHES "\\.bin$")
    set_property(TARGET ${target} APPEND PROPERTY IRC_WEIGHTS "${weights}")
  endif()
endfunction()

function(_irc_add_sources target sources options)
  set(extension "\\.mlir(bc)?$")
  set(modules)
  set(names)
  foreach(source IN LISTS sources)
    if(source MATCHES "\\.mlir(bc)?>")
      message(FATAL_ERROR "${target}: a generator expression cannot choose an MLIR source; use if()")
    elseif(NOT source MATCHES "${extension}")
      target_sources(${target} PRIVATE "${source}")
      continue()
    endif()

    _irc_locate("${source}")
    list(FIND modules "${path}" earlier)
    if(earlier EQUAL -1)
      list(APPEND modules "${path}")
      get_filename_component(name "${path}" NAME_WLE)
      list(APPEND names "${name}")
    endif()
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.irc")
  set(stems)
  foreach(module IN LISTS modules)
    # Sources that share a name keep their folders.
    get_filename_component(stem "${module}" NAME_WLE)
    set(others ${names})
    list(FIND others "${stem}" own)
    list(REMOVE_AT others ${own})
    list(FIND others "${stem}" namesake)
    if(NOT namesake EQUAL -1)
      _irc_locate("${module}")
      string(REGEX REPLACE "${extension}" "" stem "${relative}")
    endif()

    list(FIND stems "${stem}" earlier)
    if(NOT earlier EQUAL -1)
      message(FATAL_ERROR "${target}: ${module} and another source would both give ${stem}.h")
    endif()
    list(APPEND stems "${stem}")
    _irc_translate(${target} "${module}" "${folder}/${target}/${stem}" ${options})
  endforeach()

  file(MAKE_DIRECTORY "${folder}/${target}")
  set_target_properties(${target} PROPERTIES IRC_FOLDER "${folder}" IRC_STEMS "${stems}")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>" "$<BUILD_INTERFACE:${folder}/${target}>")

  list(FIND options --single-file single_file)
  if(single_file EQUAL -1)
    _irc_link_runtime(${target})
  endif()
  _irc_set_up(${target})
endfunction()

function(_irc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 irc "STATIC;SHARED;MODULE;OBJECT;EXCLUDE_FROM_ALL" "" OPTIONS)
  set(type STATIC)
  foreach(keyword SHARED MODULE OBJECT)
    if(irc_${keyword})
      set(type ${keyword})
    endif()
  endforeach()

  add_library(${name} ${type})
  set_target_properties(${name} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(irc_EXCLUDE_FROM_ALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  _irc_add_sources(${name} "${irc_UNPARSED_ARGUMENTS}" "--no-main;${irc_OPTIONS}")
endfunction()

function(_irc_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 irc EXCLUDE_FROM_ALL "" OPTIONS)
  add_executable(${name})
  if(irc_EXCLUDE_FROM_ALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  _irc_add_sources(${name} "${irc_UNPARSED_ARGUMENTS}" "${irc_OPTIONS}")
endfunction()

function(irc_install_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 irc "" DESTINATION "")
  if(NOT irc_DESTINATION)
    set(irc_DESTINATION include)
  endif()

  get_target_property(folder ${name} IRC_FOLDER)
  get_target_property(stems ${name} IRC_STEMS)
  foreach(stem IN LISTS stems)
    get_filename_component(destination "${irc_DESTINATION}/${name}/${stem}.h" DIRECTORY)
    install(FILES "${folder}/${name}/${stem}.h" DESTINATION "${destination}" ${irc_UNPARSED_ARGUMENTS})
  endforeach()

  get_target_property(folder irc_runtime IRC_FOLDER)
  install(FILES "${folder}/irc_rt.h" DESTINATION "${irc_DESTINATION}/${name}" ${irc_UNPARSED_ARGUMENTS})
  target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:${irc_DESTINATION}>"
                                               "$<INSTALL_INTERFACE:${irc_DESTINATION}/${name}>")

  # A host must see irc_rt.h with the macros that the runtime was compiled with.
  get_property(macros TARGET irc_runtime PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  target_compile_definitions(${name} INTERFACE ${macros})
endfunction()
