# `make fuzz-NAME` runs tests/fuzz/fuzz_NAME.c under ASan and UBSan, from the seeds in
# tests/fuzz/seeds/NAME and with tests/fuzz/NAME.dict. What it learns and finds stays in FUZZ_BUILD.
FUZZ_BUILD ?= $(BUILD)/fuzz
FUZZ_SECONDS ?= 900

fuzz-%:
	@scripts/setup test fuzz
	@cmake -S . -B $(FUZZ_BUILD) -G Ninja --log-level=WARNING -DPENUMBRA_TESTS=ON -DPENUMBRA_FUZZ=ON \
		-DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ $(CMAKE_FLAGS)
	@cmake --build $(FUZZ_BUILD) --target fuzz_$*
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/bin/fuzz_$* $(FUZZ_BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) -artifact_prefix=$(FUZZ_BUILD)/$*- \
		-max_total_time=$(FUZZ_SECONDS) -timeout=25 -print_final_stats=1 $(FUZZ_FLAGS)
