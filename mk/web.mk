# The browser build. Emscripten and Node.js come from apps/web/environment.yml.
PORT ?= 8000
WEB_ENV = PATH="$(CURDIR)/.deps/web/bin:$$PATH"

.PHONY: web serve lint-web test-web web-setup
web-setup:
	@scripts/setup web
	@cmp -s apps/web/package.json apps/web/node_modules/package.json || (cd apps/web && \
	  $(WEB_ENV) npm install --no-package-lock --no-audit --no-fund --loglevel=error && \
	  cp package.json node_modules/)

web: web-setup
	@test -f $(BUILD)/wasm/build.ninja || $(WEB_ENV) emcmake cmake -S . -B $(BUILD)/wasm -G Ninja \
	  --log-level=WARNING -DPENUMBRA_SITE="$(abspath $(BUILD)/web)" $(CMAKE_FLAGS)
	@$(WEB_ENV) cmake --build $(BUILD)/wasm --target penumbra_web

serve: web
	@$(WEB_ENV) node apps/web/tools/serve.js $(BUILD)/web $(PORT)

lint-web: web-setup
	@cd apps/web && $(WEB_ENV) node_modules/.bin/prettier --log-level warn --check '**/*.{js,ts,css}'
	@cd apps/web && $(WEB_ENV) node_modules/.bin/eslint . && $(WEB_ENV) node_modules/.bin/tsc

test-web: web
	@scripts/setup browser
	@$(WEB_ENV) cmake --build $(BUILD)/wasm --target print_shaders
	@$(WEB_ENV) PENUMBRA_BUILD="$(abspath $(BUILD))" node --test --test-isolation=none \
	  --test-reporter=spec 'apps/web/tests/*.test.js'
