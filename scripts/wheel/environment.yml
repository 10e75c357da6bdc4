# The tools and libraries of the portable wheel. The sysroot decides which glibc it needs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=13
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - patchelf
  - pkg-config
  - python=3.10
  - auditwheel
  - pip
  - scikit-build-core=1
  - wheel
  - bzip2
  - cli11
  - fmt=12
  - icu=70 # Later builds need a newer libstdc++ than manylinux_2_28 has.
  - liblzma-devel
  - nlohmann_json
  - rapidjson
  - xxhash
  - zlib
  - zstd
  - pip:
      - nanobind>=3,<4
