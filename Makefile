# Shortcuts that install what is missing and then call CMake's presets.
PACKAGES := cmake g++ ninja-build pkg-config libcli11-dev libfmt-dev libhwy-dev libicu-dev \
	libopenmpi-dev openmpi-bin libstemmer-dev libxxhash-dev nlohmann-json3-dev rapidjson-dev \
	libbz2-dev liblzma-dev libzstd-dev zlib1g-dev \
	libboost-context-dev libgmock-dev libgtest-dev librapidcheck-dev
TUTORIAL_DATA := dict-foldoc dict-gcide wordnet-base
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
FIRTH := build/release/firth
VENV := build/venv/installed
PYTHON := $(CURDIR)/build/venv/bin/python
# Long tests of quality, whose code the sanitizers see in shorter ones; and the GPU's emulator, whose
# fibers they cannot follow.
UNSANITIZED := ^command$$|^OnGpu|PlantedGroupsInEveryPlacement|TenHotWords|PlantedAlpha|AsThePosteriorSays
# Slow tests of code that runs on one thread.
UNTHREADED := ^Simd/|^Parsers

.PHONY: all packages parquet demo library install python generate tutorials site wheel test test-install sanitize fuzz lint clean
.NOTPARALLEL:

all: packages
	cmake --preset release --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target firth_cli

packages:
	@scripts/install-packages $(PACKAGES)

# The command with Parquet, whose libraries come from pyarrow's wheel unless Arrow is installed.
parquet: packages
	@scripts/install-packages python3-venv
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check 'pyarrow>=20'
	cmake --preset release --log-level=WARNING -DPython_EXECUTABLE=$(PYTHON)
	cmake --build --preset release -j $(JOBS) --target firth_cli

demo: all
	@scripts/install-packages dict-gcide
	$(FIRTH) train words /usr/share/dictd/gcide.dict.dz -o build/demo.firth --subwords --epochs 10
	$(FIRTH) similar build/demo.firth river violin astronomey lighthous --top 5

library: all
	cmake --build --preset release -j $(JOBS) --target firth_shared

install: library
	cmake --install build/release --prefix $(PREFIX)

python: packages $(VENV)
	cmake --preset release --log-level=WARNING -DFIRTH_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)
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

# auditwheel copies the libraries that the module needs into the wheel.
wheel: packages $(VENV)
	rm -rf build/unbundled build/dist
	$(PYTHON) -m pip wheel --quiet --no-deps --no-build-isolation -Cbuild-dir=build/wheel -w build/unbundled .
	PATH="$(CURDIR)/build/venv/bin:$$PATH" auditwheel repair -w build/dist build/unbundled/*.whl

test-install: library wheel
	tests/install/run

# Without Chromium, which Ubuntu has only as a snap, the report's tests in a browser are skipped.
test: python
	-@scripts/install-packages chromium
	@scripts/install-packages $(TUTORIAL_DATA)
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)

sanitize: packages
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

lint: packages $(VENV)
	@scripts/install-packages clang-format-19 clang-tidy-22
	scripts/lint

$(VENV): tests/requirements.txt
	@scripts/install-packages python3-dev python3-venv
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check -r $<
	touch $@

clean:
	rm -rf build
