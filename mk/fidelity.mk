# Pictures against path-traced goldens; docs/materials.md has the method. FIDELITY_FLAGS takes the
# names of scenarios, then flags for `penumbra render`.
PENUMBRA_TEST_DATA ?= ../shared

.PHONY: fidelity
fidelity: all
	@cmake --build $(BUILD) --target penumbra-fidelity
	@$(BUILD)/bin/penumbra-fidelity $(BUILD)/bin/penumbra $(PENUMBRA_TEST_DATA)/corpus \
	  $(BUILD)/fidelity $(FIDELITY_FLAGS)
