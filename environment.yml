# What Debian 12 lacks or has too old; scripts/setup installs it under .deps/native.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - draco=1.5.7
  - meshoptimizer=1.0.1
  - mesa-lavapipe=26.2.3
  - openimagedenoise=2.5.1
