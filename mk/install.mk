PREFIX ?= /usr/local

.PHONY: install package test-install record-abi
install: all
	@DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(if $(filter ~/%,$(PREFIX)),$(PREFIX:~/%=$(HOME)/%),$(PREFIX))"

package: all
	@scripts/setup package
	@rm -rf $(BUILD)/packages
	@cpack --config $(BUILD)/CPackConfig.cmake

test-install: package
	@scripts/setup test
	@tests/install/run $(BUILD)

record-abi: all
	@scripts/setup abi
	@tests/abi/record $(BUILD)
