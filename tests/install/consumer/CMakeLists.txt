# A project from outside, which finds Penumbra installed or builds it from PENUMBRA_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer C)

if(PENUMBRA_URL)
  include(FetchContent)
  FetchContent_Declare(penumbra GIT_REPOSITORY ${PENUMBRA_URL} GIT_TAG ${PENUMBRA_TAG})
  FetchContent_MakeAvailable(penumbra)
else()
  find_package(penumbra 0.1 REQUIRED)
endif()

add_executable(with_shared consumer.c)
target_link_libraries(with_shared PRIVATE penumbra::penumbra)
add_executable(with_static consumer.c)
target_link_libraries(with_static PRIVATE penumbra::static)
