# The browser build's compiler, with the Node.js that runs its linters and tests.
# scripts/setup installs it under .deps/web.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - nodejs>=22
