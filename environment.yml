# Everything that builds, tests and measures cityties, compilers included. No root is needed.
name: cityties
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build. CUDA 13.0 takes GCC 14 at most; the 2.28 sysroot keeps binaries portable.
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cuda-nvcc=13.0
  - cuda-cudart-static=13.0
  - cuda-cccl=13.0
  - libcublas-dev=13.1
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # Libraries
  - libhwy=1.4
  - libarrow=25.0
  - libparquet=25.0
  - libutf8proc=2.11
  - cli11=2.7
  - fmt=12.2
  - nlohmann_json=3.12
  - xxhash=0.8
  - eigen=5.0
  - highs=1.15
  - igraph=1.0
  - hdf5=2.1
  - libgdal-core=3.13
  - sqlite>=3.45
  - plotly=7.1
  - openmpi=5.0
  # The Python package and its wheel
  - python=3.12
  - numpy=2.5
  - pandas=3.0
  - nanobind=2.12
  - scikit-build-core=1.1
  - pip=26.2
  - wheel=0.48
  - pyelftools=0.32
  - patchelf=0.19
  # Tests and linters
  - gtest=1.18
  - libboost-devel=1.91
  - pytest=9.1
  - clang-format=22.1
  - clang-tools=22.1
  - clang-22=22.1
  - ruff=0.16
  - mypy=1.20
  - h5py=3.16
  - openpyxl=3.1
  - polars=1.44
  - geopandas-base=1.2
  - pyproj=3.8
  # The peers in scripts/bench
  - scipy=1.18
  - scikit-learn=1.9
  - python-igraph=1.0
  - numba=0.68
  - pyarrow-core=25.0
