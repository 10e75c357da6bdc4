# What Firth needs in order to build, from conda-forge. docs/installing.md has the commands.
# conda-forge lacks Snowball's C library, libstemmer, which only --stemmer needs.
name: firth
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake
  - cxx-compiler
  - ninja
  - pkg-config
  - bzip2
  - cli11
  - fmt
  - icu
  - libhwy
  - liblzma-devel
  - libparquet
  - nlohmann_json
  - rapidjson
  - xxhash
  - zlib
  - zstd
  - python>=3.10
  - numpy
  - pip
  - pyarrow
