# Emscripten's package pins binaryen 117, which fails on optimised builds, so this one is installed apart.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binaryen=121
