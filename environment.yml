name: widegrid
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gxx=16.2.0
  - binutils=2.46.1
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - patchelf=0.19.2
  # Libraries
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - vulkan-headers=1.3.231.1
  - fmt=12.2.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - libzip=1.12.1
  - libtiff=4.7.2
  - libpng=1.6.59
  - zlib=1.3.2
  - glfw=3.5.1
  - openmpi=5.0.11
  # The Python package
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - pip=26.2.1
  # A WebGPU device on the CPU, for machines without a GPU
  - mesa-lavapipe=26.2.3
  - libvulkan-loader=1.4.357.0
  # Tests and benchmark peers
  - gtest=1.18.0
  - python=3.12  # The oldest that the package supports
  - numpy=2.5.4
  - scipy=1.18.1
  - tifffile=2026.9.20
  - pillow=12.3.0
  - h5py=3.16.0
  - zarr=3.4.1
  - ipython=9.17.1
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - nodejs=26.10.0
  # Linters
  - clang-tools=22.1.0
  - clang-22=22.1.0  # The compiler headers that clang-tidy needs
  - ruff=0.16.9
  - mypy=1.20.0
  - shellcheck=0.11.0
