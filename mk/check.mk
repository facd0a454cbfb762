# Checks beyond the tests. docs/development.md describes them.
C_FILES = $(shell git ls-files '*.c' '*.h' '*.cpp' '*.hpp')
SHELL_SCRIPTS = $(shell git grep -lE '^.!/(usr/)?bin/(env )?(ba)?sh' -- ':!*.md')
JOBS ?= $(shell nproc)

# Every test that needs no GPU, and those that take the renderer's host code down the most paths.
SANITIZED_WITHOUT_GPU = (base|scene|showcase|parsing|import|export|gltf|obj|interaction)_|cli_params
SANITIZED_WITH_GPU = reference_(embedding|frames|surfaces)|render_textures|cli_(usage|scene_file|batch)
SANITIZED ?= ^($(SANITIZED_WITHOUT_GPU)|$(SANITIZED_WITH_GPU))

.PHONY: format lint sanitize
format:
	@scripts/setup lint
	@clang-format -i $(C_FILES)

lint:
	@scripts/setup test lint
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck $(SHELL_SCRIPTS)
	@scripts/check-includes
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DPENUMBRA_TESTS=ON -DPENUMBRA_WERROR=ON
	@cmake --build $(BUILD)
	@nm -D --defined-only --format=just-symbols $(BUILD)/lib/libpenumbra.so > $(BUILD)/exports.txt
	@if grep -v '^pen_\|^PENUMBRA_' $(BUILD)/exports.txt; then \
	  echo "lint: the library exports these names, which lack pen_"; exit 1; fi
	@for file in $(C_FILES); do grep -qF "/$$file\"" $(BUILD)/compile_commands.json && echo $$file; done | \
	  xargs -P $(JOBS) -n 4 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics

sanitize:
	@scripts/setup test
	@cmake -S . -B $(BUILD)/sanitize -G Ninja --log-level=WARNING -DPENUMBRA_TESTS=ON \
	  -DPENUMBRA_SANITIZE=ON
	@cmake --build $(BUILD)/sanitize
	@LSAN_OPTIONS="suppressions='$(CURDIR)/tests/support/leaks.supp':print_suppressions=0" \
	  ctest --test-dir $(BUILD)/sanitize --output-on-failure -j $(JOBS) -R '$(SANITIZED)'
