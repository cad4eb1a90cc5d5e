channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  # Only their headers are used.
  - fmt=12.2.0
  - nlohmann_json=3.12.0
