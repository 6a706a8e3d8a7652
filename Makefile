# A thin layer over CMake's presets. `make help` lists the targets.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
WITS := build/release/bin/wits
MAKEFLAGS += --no-print-directory

configure = cmake --preset $(1) --log-level=WARNING >/dev/null
build = $(call configure,$(1)) && cmake --build build/$(1) --parallel $(JOBS) $(if $(2),--target $(2))
# More than the processors, as the debugger's three tests mostly wait.
check = ctest --test-dir build/$(1) --parallel $$(($(JOBS) + 3)) --output-on-failure --no-tests=error

.PHONY: all library demo test asan tsan lint analyze format clean help packages lint-packages \
	lint-setup viewer-packages asan-programs tsan-programs

all: packages ## build/release/bin/wits and wits-bench
	$(call build,release,wits-cli wits-shared wits-manual wits-bench wits-embed wits-turns)

library: ## the library alone, with just a C compiler and CMake
	$(call build,library)

demo: all ## fight for the outpost, and write it as a page to open in a browser
	$(WITS) run examples/outpost --picture build/outpost.svg --record build/outpost.witsrec
	$(WITS) view build/outpost.witsrec --html build/outpost.html
	@echo "Open build/outpost.html in a browser to watch it."

test: packages node_modules ## build and run the tests, the viewer's in Chromium
	$(call build,release)
	$(call check,release)
	npm test --silent

.PHONY: bench
bench: all viewer-packages ## the table and the chart of docs/performance.md, which says how to add rivals and levels
	@node bench/report/report.js

.PHONY: test-abi baseline
test-abi: packages ## hold the headers and the libraries to those of every release
	@scripts/install-packages.sh abi
	$(call build,release,wits-shared wits-debug)
	node --test tests/compatibility/abi/abi.test.js

VERSION = $(shell sed -n 's/^.define WITS_VERSION "\(.*\)"/\1/p' include/wits/base.h)
baseline: packages ## just before a release, freeze its headers and make its files in tests/compatibility
	@scripts/install-packages.sh abi
	node tests/compatibility/baseline.js headers
	$(call build,release,wits-cli compatibility.frozen-$(VERSION))
	node tests/compatibility/baseline.js files

.PHONY: test-limits
test-limits: packages ## try every limit on both sides, also those too large for CI; it needs 16 GiB of memory
	$(call build,release,wits-cli limits.limits)
	build/release/tests/limits.limits --large

.PHONY: test-packages
test-packages: ## build each package into build/packages, and use it from an empty folder as the docs say

# Runs tests/packages/NAME.test.js for each name.
try = node --test $(1:%=tests/packages/%.test.js)

# Each kind of package below adds its own test to test-packages.

# C and C++
.PHONY: package test-c
package: all ## a Debian package and a tarball, in build/packages/c
	@scripts/install-packages.sh package
	rm -rf build/packages/c
	cpack --config build/release/CPackConfig.cmake -B build/packages/c

test-packages: test-c
test-c: package viewer-packages
	@scripts/install-packages.sh test-c
	$(call try,c-installed c-shells c-source)

# One source file
.PHONY: single test-single
test-packages: test-single

single: ## build/packages/single/wits.c and wits.h, with just Node.js
	node tools/single/generate.js build/packages/single

test-single: packages lint-packages
	@scripts/install-packages.sh single
	$(MAKE) single
	$(call build,release,wits-cli wits-embed packages-play)
	$(call try,single)

# The SDL2 game
.PHONY: test-sdl
test-packages: test-sdl
test-sdl: package viewer-packages
	@scripts/install-packages.sh test-sdl
	$(call try,sdl)

# C#
.PHONY: nuget test-csharp
test-packages: test-csharp

nuget: packages ## the NuGet and Unity packages, in build/packages; NATIVES="win-x64=wits.dll" adds platforms
	@scripts/install-packages.sh nuget
	$(call build,release,wits-shared)
	node bindings/csharp/pack.js build/packages host=$$(ls build/release/libwits.so build/release/libwits.dylib 2>/dev/null) $(NATIVES)

test-csharp: nuget
	@scripts/install-packages.sh test-csharp
	$(call build,release,wits-embed)
	$(call try,csharp)

# JavaScript
.PHONY: npm measure-web test-web web-packages
test-packages: test-web

npm: web-packages node_modules ## the npm package, as build/packages/wits-VERSION.tgz
	$(call build,wasm,wits-module)
	node bindings/js/pack.js

test-web: npm
	$(call build,release,wits-cli wits-embed)
	$(call try,web)

measure-web: npm
	$(call build,release,wits-web-game)
	node bench/web/game.mjs

web-packages:
	@scripts/install-packages.sh web

# The playground
.PHONY: playground test-playground
playground: npm ## build/packages/playground, a static site on which to edit a behavior and watch the arena
	$(call build,release,wits-cli)
	$(call build,wasm,wits-playground)
	node tools/playground/build.js

test-packages: test-playground
test-playground: playground node_modules
	$(call try,playground)

# Editors
.PHONY: vsix test-editors
vsix: node_modules ## the extension for VS Code, as build/packages/wits-VERSION.vsix
	@scripts/install-packages.sh vsix
	node editors/vscode/pack.js

test-packages: test-editors
test-editors: all vsix
	@scripts/install-packages.sh editors
	$(call try,editors)

# Clusters
.PHONY: test-cluster cluster-packages
test-packages: test-cluster
test-cluster: package viewer-packages
	$(call try,cluster)

# Open MPI must be there before the package is built, which happens once for all the tests.
all: | $(if $(filter test-cluster test-packages,$(MAKECMDGOALS)),cluster-packages)
cluster-packages: packages
	@scripts/install-packages.sh cluster

.PHONY: test-platforms hashes hash-programs
test-platforms: hash-programs ## compare GCC, Clang, AArch64, Windows and WebAssembly; too slow for CI
	@scripts/install-packages.sh platforms
	$(call build,clang)
	$(call build,aarch64)
	$(call build,mingw)
	$(call build,wasm,wits)
	JOBS=$(JOBS) node --test tests/platforms/platforms.test.js

hashes: hash-programs ## rewrite the examples' golden hashes, after a change to how they play
	tests/platforms/golden.sh write build/release/bin

hash-programs: packages
	$(call build,release,wits-cli wits-shared wits-embed platforms-bundler platforms-runner)

.PHONY: test-allocations test-timers soak
test-allocations: packages ## fail every allocation of the examples in turn, or of ONLY=warzone; PRESET=asan sanitizes
	$(call build,$(or $(PRESET),release),endurance.allocations)
	WITS_ALLOCATIONS=$(or $(ONLY),all) $(if $(QUICK),WITS_ONLY_SITES=1) build/$(or $(PRESET),release)/tests/endurance.allocations

test-timers: packages ## play every example in worlds that are a year and a century old
	$(call build,release,endurance.timers)
	WITS_TIMERS=all build/release/tests/endurance.timers

soak: packages ## play one warzone for a day of game time, or for MINUTES=60
	$(call build,release,endurance.soak)
	WITS_SOAK_MINUTES=$(or $(MINUTES),1440) build/release/tests/endurance.soak

# Four slow ones are left out. cli.saves plays the arena's scenarios, and import.import runs the importer.
asan: asan-programs ## the tests under Clang, with the address and undefined-behavior sanitizers
	$(call check,asan) --exclude-regex '^(arena.(skirmish|guard|determinism)|import.traces)$$'

asan-programs: packages lint-packages
	$(call build,asan)

THREADED := base.threads engine.determinism slices.budgets slices.work slices.jobs sense.state nav.bake_tiles \
	nav.crowd move.state mail.exactly_once influence.state relations.model htn.planner waypoints.world race.race story.director

tsan: tsan-programs ## the tests that use threads, under the thread sanitizer
	$(call check,tsan) --tests-regex "^($$(echo $(THREADED) | tr ' ' '|'))$$"

tsan-programs: packages lint-packages
	$(call build,tsan,wits-cli $(THREADED))

.PHONY: fuzz
TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
SECONDS ?= 600
CORPUS ?= build/fuzz/corpus
fuzz: packages ## run each of TARGETS="source api" under libFuzzer for SECONDS=600 of processor time; too slow for CI
	@scripts/install-packages.sh fuzz
	$(call build,fuzz,$(TARGETS:%=fuzz-%))
	@scripts/fuzz.sh build/fuzz "$(CORPUS)" $(SECONDS) $(TARGETS)

.PHONY: coverage mutants
coverage: packages ## run the tests, and print how many lines of src/ they reach; it fails under 90%
	$(call build,coverage)
	find build/coverage -name '*.gcda' -delete
	$(call check,coverage)
	@scripts/coverage.sh build/coverage

mutants: packages ## plant COUNT=30 faults, drawn by SEED=1, in each of PARTS="tree mail planner"; ONLY=ID tries one again
	@scripts/install-packages.sh mutants
	node tests/mutants/run.js $(if $(SEED),--seed=$(SEED)) $(if $(COUNT),--count=$(COUNT)) --only="$(ONLY)" $(PARTS)

lint: lint-setup ## the layering check, clang-format, clang-tidy, Prettier, ESLint and tsc
	scripts/lint.sh $(JOBS)

analyze: lint-setup ## Clang's static analyzer, which is too slow for CI; on FILES="a.c b.c", or on all
	scripts/analyze.sh $(JOBS) $(FILES)

lint-setup: packages lint-packages node_modules
	$(call configure,release)

format: lint-packages node_modules ## rewrite the C and the JavaScript as the lint would have them
	npm run --silent format
	git ls-files -z --cached --others --exclude-standard '*.c' '*.h' '*.cpp' | xargs -0 clang-format -i

clean: ## remove everything that was built
	rm -rf build

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile

packages:
	@scripts/install-packages.sh build

lint-packages:
	@scripts/install-packages.sh lint

viewer-packages:
	@scripts/install-packages.sh viewer

node_modules: package-lock.json | viewer-packages
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
