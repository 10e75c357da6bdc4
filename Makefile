# Shortcuts that install what is missing and then call CMake's presets.
PACKAGES := cmake g++ ninja-build pkg-config libcli11-dev libfmt-dev libhwy-dev libicu-dev \
	libopenmpi-dev openmpi-bin libstemmer-dev libxxhash-dev nlohmann-json3-dev rapidjson-dev \
	libbz2-dev liblzma-dev libzstd-dev zlib1g-dev
TEST_PACKAGES := libboost-context-dev libgmock-dev libgtest-dev librapidcheck-dev
ARM_PACKAGES := $(filter-out libopenmpi-dev libstemmer-dev libboost-context-dev, \
	$(filter %-dev,$(PACKAGES) $(TEST_PACKAGES)))
TUTORIAL_DATA := dict-foldoc dict-gcide wordnet-base
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
FIRTH := build/release/firth
VENV := build/venv/installed
PYTHON := $(CURDIR)/build/venv/bin/python
GCIDE := $(firstword $(wildcard /usr/share/dictd/gcide.dict.dz) build/gcide.dict.dz)
# A first build is a user's: as quick as can be, and without the tests' packages.
CONFIGURE = cmake --preset release --log-level=WARNING \
	$(shell test -e build/release/CMakeCache.txt || echo -DFIRTH_FEW_UNITS=ON -DFIRTH_TESTS=OFF)
# Long tests of quality, whose code the sanitizers see in shorter ones; and the GPU's emulator, whose
# fibers they cannot follow.
UNSANITIZED := ^command$$|^OnGpu|PlantedGroupsInEveryPlacement|TenHotWords|PlantedAlpha|AsThePosteriorSays
# Slow tests of code that runs on one thread, or whose threads ThreadSanitizer sees in quicker ones.
UNTHREADED := ^Simd/|^Parsers|^ModelFile|^RoundTrip|^TrafficModel|/ReleasedCheckpoints|ThatIsStretched|AnyTextGives

.PHONY: all packages test-packages parquet demo library install python generate tutorials site \
	wheel programs test test-install test-wheel test-arm sanitize fuzz lint clean
.NOTPARALLEL:

all: packages
	$(CONFIGURE)
	cmake --build --preset release -j $(JOBS) --target firth_cli

packages:
	@scripts/install-packages $(PACKAGES)

test-packages: packages
	@scripts/install-packages $(TEST_PACKAGES)

# The command with Parquet, whose libraries come from pyarrow's wheel unless Arrow is installed.
parquet: packages
	@scripts/install-packages python3-venv
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check 'pyarrow>=20'
	$(CONFIGURE) -DPython_EXECUTABLE=$(PYTHON)
	cmake --build --preset release -j $(JOBS) --target firth_cli

demo: all $(GCIDE)
	$(FIRTH) train words $(GCIDE) -o build/demo.firth --subwords --epochs 10
	$(FIRTH) similar build/demo.firth river violin astronomey lighthous --top 5

# Only the file is taken from the package: installing that would start a dictionary server too.
build/gcide.dict.dz:
	cd build && { apt-get -qq download dict-gcide || \
	  { echo "The demo needs Debian's or Ubuntu's dict-gcide. Try apt-get update." >&2; exit 1; }; }
	dpkg-deb --extract build/dict-gcide_*.deb build/gcide
	mv build/gcide/usr/share/dictd/gcide.dict.dz $@
	rm -r build/gcide build/dict-gcide_*.deb

library: all
	cmake --build --preset release -j $(JOBS) --target firth_shared

install: library
	cmake --install build/release --prefix $(PREFIX)

python: packages $(VENV)
	$(CONFIGURE) -DFIRTH_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)
	cmake --build --preset release -j $(JOBS) --target _core

generate: all python
	PYTHONPATH=build/release/python $(PYTHON) scripts/generate.py

# Runs the tutorials, and writes their output into their pages.
tutorials: all python
	@scripts/install-packages $(TUTORIAL_DATA)
	$(PYTHON) tests/manual/tutorial.py

# The manual as a searchable site. A broken link or anchor is an error.
site: build/sphinx/installed
	rm -rf build/site
	build/sphinx/bin/sphinx-build --quiet --fail-on-warning --conf-dir docs . build/site
	@echo "The manual is build/site/index.html"

build/sphinx/installed: docs/requirements.txt
	@scripts/install-packages python3-venv
	python3 -m venv build/sphinx
	build/sphinx/bin/pip install --quiet --no-compile --disable-pip-version-check -r $<
	touch $@

wheel:
	@scripts/install-packages libhwy-dev libstemmer-dev
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/wheel/build

programs: test-packages python
	$(CONFIGURE) -DFIRTH_TESTS=ON
	cmake --build --preset release -j $(JOBS)

# Without Chromium, which Ubuntu has only as a snap, the report's tests in a browser are skipped.
test: programs
	-@scripts/install-packages chromium
	@scripts/install-packages $(TUTORIAL_DATA)
	ctest --preset release -j $(JOBS)

test-install: library $(VENV)
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) tests/install/from-source

test-wheel: wheel
	tests/install/from-wheel

test-arm: build/arm/root/unpacked
	@scripts/install-packages cmake ninja-build pkg-config g++-aarch64-linux-gnu qemu-user
	cmake --preset arm --log-level=WARNING
	cmake --build build/arm -j $(JOBS) --target arm_tests
	ctest --test-dir build/arm -j $(JOBS) --output-on-failure --no-tests=error

build/arm/root/unpacked:
	tests/arm/unpack-libraries $(CURDIR)/$(@D) $(ARM_PACKAGES)
	touch $@

sanitize: test-packages
	set -e; for preset in asan tsan; do \
	  cmake --preset $$preset --log-level=WARNING; \
	  cmake --build --preset $$preset -j $(JOBS) --target firth_tests; \
	done
	ctest --preset asan -j $(JOBS) --exclude-regex '$(UNSANITIZED)'
	ctest --preset tsan -j $(JOBS) --exclude-regex '$(UNSANITIZED)|$(UNTHREADED)'

fuzz: packages
	@scripts/install-packages clang-19 libclang-rt-19-dev
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz -j $(JOBS) --target firth_fuzz
	fuzz/run

lint: test-packages $(VENV)
	@scripts/install-packages clang-format-19 clang-tidy-22
	scripts/lint

$(VENV): tests/requirements.txt
	@scripts/install-packages python3-dev python3-venv
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check -r $<
	touch $@

clean:
	rm -rf build
