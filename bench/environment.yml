# Node.js for the benchmarks. scripts/setup installs it under .deps/bench.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs>=22
