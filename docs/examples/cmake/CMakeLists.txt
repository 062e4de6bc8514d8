# With irc installed: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
# Or from its source: cmake -B build -DIRC_GIT_URL=URL
cmake_minimum_required(VERSION 3.18)
project(app C)

if(IRC_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(irc GIT_REPOSITORY "${IRC_GIT_URL}" GIT_TAG main SOURCE_SUBDIR scripts/cmake)
  FetchContent_MakeAvailable(irc)
else()
  # irc runs on the machine that builds, so a cross build must not look for it under the target's root.
  find_package(irc 0.1 REQUIRED NO_CMAKE_FIND_ROOT_PATH)
endif()

irc_add_library(kernels scale.mlir report.mlir OPTIONS --split=2 --weights=weights.c)

add_executable(app main.c)
target_link_libraries(app PRIVATE kernels)
