# Emscripten must not see /usr/include, so the header-only libraries are linked into a folder of
# their own.
set(portable ${PROJECT_BINARY_DIR}/portable)
file(MAKE_DIRECTORY ${portable})
foreach(header cglm stb)
  find_file(${header}_path ${header} PATHS /usr/include /usr/local/include /opt/homebrew/include
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${${header}_path} ${portable}/${header} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${portable})
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
