# Node.js for the benchmarks, and Embree for cpu/floor.c. scripts/setup installs them under .deps/bench.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs>=22
  - embree>=4,<5
