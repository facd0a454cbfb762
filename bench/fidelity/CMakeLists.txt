add_executable(penumbra-fidelity EXCLUDE_FROM_ALL main.c compare.c report.c)
target_link_libraries(penumbra-fidelity PRIVATE penumbra penumbra_support PkgConfig::codecs m)
