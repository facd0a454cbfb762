# Run by `cmake --install`. Copies what the files in `users` need from this system, with each one's
# licence, so that the tree runs on a machine where nothing can be installed.

# Every system has these, and a graphics driver or a host may need a newer one than ours.
set(everywhere "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|stdc\\+\\+|gcc_s|z|zstd)\\.so")
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${users} RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES ${everywhere})

foreach(library IN LISTS needed)
  cmake_path(IS_PREFIX build "${library}" NORMALIZE is_bundled)
  if(is_bundled)
    continue()
  endif()
  cmake_path(GET library FILENAME soname)
  file(REAL_PATH "${library}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/penumbra" RENAME ${soname})

  execute_process(COMMAND dpkg-query --search "*/${soname}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(package AND EXISTS /usr/share/doc/${package}/copyright)
    file(INSTALL /usr/share/doc/${package}/copyright
      DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/penumbra/licenses/${package}")
  else()
    message(WARNING "Add the licence of ${soname} before you pass this tree on")
  endif()
endforeach()
