# Ruff, which Debian 12 lacks. scripts/setup installs it under .deps/ruff.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ruff=0.16
