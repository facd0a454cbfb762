# Benchmarks beside other renderers. BENCH_FLAGS goes to the script: try --help.
PENUMBRA_TEST_DATA ?= ../shared
STARTUP_MODELS ?= $(addprefix $(PENUMBRA_TEST_DATA)/corpus/,gltf/Suzanne/Suzanne.gltf \
  gltf/GlamVelvetSofa/GlamVelvetSofa.glb gltf/LightsPunctualLamp/LightsPunctualLamp.gltf \
  obj/spot/spot.obj)
BENCH_ENV = PATH="$(CURDIR)/.deps/bench/bin:$$PATH"
BENCH_DAWN = $(BUILD)/bench/node_modules/webgpu

.PHONY: bench bench-build bench-cpu bench-lights bench-meshes bench-rooms bench-startup lint-bench
# Flags are the field's, and then it runs alone.
bench: bench-build
	@$(BENCH_ENV) node $(BUILD)/bench/run.js $(BENCH_FLAGS)
	@$(if $(BENCH_FLAGS),,$(MAKE) --no-print-directory bench-rooms)

bench-rooms: all
	@scripts/setup cycles
	@bench/rooms/stills.py --penumbra $(BUILD)/bin/penumbra --data $(PENUMBRA_TEST_DATA) \
	  --folder $(BUILD)/bench/results $(BENCH_FLAGS)

# Leaves a folder that needs only Node.js to run, on this machine or another of its kind.
bench-build: all
	@scripts/setup bench
	@cmp -s bench/package.json bench/node_modules/package.json || (cd bench && \
	  $(BENCH_ENV) npm install --no-package-lock --no-audit --no-fund --loglevel=error && \
	  cp package.json node_modules/)
	@$(BENCH_ENV) bench/node_modules/.bin/esbuild bench/run.js bench/measure_peer.js --bundle \
	  --splitting --minify --format=esm --platform=node --external:webgpu --external:pngjs \
	  --log-level=error --outdir=$(BUILD)/bench
	@mkdir -p $(BENCH_DAWN)/dist
	@cp bench/package.json $(BUILD)/bench/
	@cp -r bench/node_modules/pngjs $(BUILD)/bench/node_modules/
	@cp -r bench/node_modules/webgpu/package.json bench/node_modules/webgpu/index.js $(BENCH_DAWN)/
	@cp -r bench/node_modules/webgpu/dist/linux-$$($(BENCH_ENV) node -p process.arch) $(BENCH_DAWN)/dist/

bench-lights: all
	@scripts/setup cycles
	@for table in noise counts; do $(PYTHON) -B bench/rooms/lights.py $$table \
	  --penumbra $(BUILD)/bin/penumbra --folder $(BUILD)/bench/results $(BENCH_FLAGS) || exit; done

bench-startup: all
	@scripts/setup bench startup
	@$(BENCH_ENV) xvfb-run -a node bench/startup.js --penumbra $(BUILD)/bin/penumbra \
	  --out $(BUILD)/bench/results $(BENCH_FLAGS) $(STARTUP_MODELS)

# Name the tables in BENCH_FLAGS.
bench-cpu: all
	@scripts/setup bench python
	@$(CC) -O3 -march=native -ffast-math -fno-strict-aliasing -fopenmp -I.deps/bench/include \
	  bench/cpu/floor.c -o $(BUILD)/bench/floor -L.deps/bench/lib \
	  -Wl,-rpath,"$(CURDIR)/.deps/bench/lib" -lembree4 -lm
	@bench/cpu/compare.py --penumbra $(BUILD)/bin/penumbra --floor $(BUILD)/bench/floor \
	  --corpus $(PENUMBRA_TEST_DATA)/corpus --folder $(BUILD)/bench/results $(or $(BENCH_FLAGS),field)

bench-meshes: all
	@scripts/setup bench startup
	@$(BENCH_ENV) node bench/large_meshes.js --penumbra $(BUILD)/bin/penumbra \
	  --out $(BUILD)/bench/results $(BENCH_FLAGS)

lint-bench: web-setup
	@cd bench && $(WEB_ENV) ../apps/web/node_modules/.bin/eslint . && \
	  $(WEB_ENV) ../apps/web/node_modules/.bin/tsc
