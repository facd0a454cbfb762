# A thin front for CMake. Further targets are in mk/.
BUILD ?= build
MAKEFLAGS += --no-print-directory

.PHONY: all demo test clean
all:
	@scripts/setup
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD)

demo: all
	$(BUILD)/bin/penumbra render -o penumbra.png

test:
	@scripts/setup test
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DPENUMBRA_TESTS=ON $(CMAKE_FLAGS)
	@cmake --build $(BUILD)
	@ctest --test-dir $(BUILD) --output-on-failure -j 2

clean:
	rm -rf $(BUILD) penumbra.png

include $(wildcard mk/*.mk)
