# A thin layer over CMake's presets. `make help` lists the targets.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
WITS := build/release/bin/wits
MAKEFLAGS += --no-print-directory

configure = cmake --preset $(1) --log-level=WARNING >/dev/null
build = $(call configure,$(1)) && cmake --build build/$(1) --parallel $(JOBS) $(if $(2),--target $(2))
check = ctest --test-dir build/$(1) --parallel $(JOBS) --output-on-failure --no-tests=error

.PHONY: all library demo test asan tsan lint format clean help packages lint-packages

all: packages ## build/release/bin/wits and wits-bench
	$(call build,release,wits-cli wits-bench wits-embed)

library: ## the library alone, with just a C compiler and CMake
	$(call build,library)

demo: all ## fight the skirmish, and draw it
	$(WITS) run examples/skirmish --picture build/skirmish.svg

test: packages ## build and run the tests
	$(call build,release)
	$(call check,release)

asan: packages lint-packages ## the tests under Clang, with the address and undefined-behaviour sanitizers
	$(call build,asan)
	$(call check,asan)

tsan: packages lint-packages ## the tests that use threads, under the thread sanitizer
	$(call build,tsan,base.threads engine.determinism)
	$(call check,tsan) --tests-regex '^(base.threads|engine.determinism)$$'

lint: packages lint-packages ## the layering check, clang-format and clang-tidy
	$(call configure,release)
	scripts/check-layers.sh
	scripts/lint.sh $(JOBS)

format: lint-packages ## rewrite the C as clang-format would have it
	git ls-files -z --cached --others --exclude-standard '*.c' '*.h' | xargs -0 clang-format -i

clean: ## remove everything that was built
	rm -rf build

help:
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile

packages:
	@scripts/install-packages.sh build

lint-packages:
	@scripts/install-packages.sh lint
