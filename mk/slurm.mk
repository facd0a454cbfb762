.PHONY: test-slurm
test-slurm: all
	@scripts/setup slurm
	@tests/slurm/run $(BUILD)
