# `make demo` and `make test` in a bare root of another Debian release. It needs root, and CI does
# not run it. DEBIAN_TARGETS names other targets to make there.
DEBIAN_SUITE ?= trixie
DEBIAN_ROOT ?= $(BUILD)/debian-$(DEBIAN_SUITE)
DEBIAN_TARGETS ?= demo test

.PHONY: test-debian
test-debian:
	@scripts/setup debian-root
	@tests/debian/run $(DEBIAN_SUITE) "$(DEBIAN_ROOT)" $(DEBIAN_TARGETS)
