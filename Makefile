# Without it, Mesa prints an error in tests that open a device of their own.
export XDG_RUNTIME_DIR ?= /tmp
export PIP_DISABLE_PIP_VERSION_CHECK := 1

FRAMECHECK := cargo run --quiet --
FLIP_EVALUATOR := flip-evaluator==1.7
FLIP_PYTHON := $(CURDIR)/target/flip/bin/python
VENV := $(CURDIR)/target/python
RUFF_FILES := --no-cache --config harness/python/pyproject.toml harness/python harness/src peers
FRAMECHECK_BIN ?= target/debug/framecheck
EXAMPLES_BIN := $(CURDIR)/target/examples/bin
TEST_EXAMPLES = PATH="$(abspath $(dir $(FRAMECHECK_BIN))):$(EXAMPLES_BIN):$$PATH" \
	$(EXAMPLES_BIN)/python -B -m pytest -p no:cacheprovider examples/tests
ODIFF := $(CURDIR)/target/odiff/node_modules/@odiff/linux-x64/odiff

# Builds the wheel with this profile into target/wheels, and installs it in the venv.
define install_wheel
rm -rf target/wheels
$(VENV)/bin/maturin build --locked --profile $(1) --compression-level 1 --out target/wheels \
	--manifest-path harness/python/Cargo.toml --interpreter $(VENV)/bin/python
$(VENV)/bin/pip install --quiet --force-reinstall --no-deps target/wheels/*.whl
endef

.PHONY: run test golden debug fixtures browser python examples example-faults oracles bench adapter

# Render every case and compare it with its golden. FILTER=text narrows this, `golden` and `debug`.
run: adapter
	$(FRAMECHECK) test $(FILTER)

test: adapter
	cargo test

# Write the goldens that are missing or failing.
golden: adapter
	$(FRAMECHECK) update $(FILTER)

# Write a picture of every debug channel.
debug: adapter
	$(FRAMECHECK) render '$(FILTER)*/channel-*' --out target/framecheck-debug

# Scenes and tests that need an HLSL compiler or an optional capability.
fixtures: adapter
	$(FRAMECHECK) -C harness/tests/fixtures lint
	$(FRAMECHECK) -C harness/tests/fixtures test --out target/framecheck-fixtures
	cargo test --lib shader::tests::hlsl -- --ignored
	cargo test --test all past_an_hlsl_table -- --ignored

# The report, in the Chromium on PATH.
browser: adapter harness/browser/node_modules
	npm --prefix harness/browser run lint
	npm --prefix harness/browser test

# The wheel: its linter, its types and its tests.
python: export PATH := $(VENV)/bin:$(PATH)
python: adapter $(VENV)/ready
	$(call install_wheel,dev)
	ruff check $(RUFF_FILES)
	ruff format --check $(RUFF_FILES)
	mypy --strict --cache-dir $(VENV)/mypy harness/python/framecheck harness/src/cli/init/render.py
	cd $(VENV) && python -m mypy.stubtest framecheck._native
	pytest --numprocesses auto harness/python

# Each example from `update` to `accept`, with the `framecheck` that FRAMECHECK_BIN names.
examples: $(FRAMECHECK_BIN) $(EXAMPLES_BIN)/pytest examples/threejs/node_modules
	npm --prefix examples/threejs run lint
	$(EXAMPLES_BIN)/ruff check examples
	$(EXAMPLES_BIN)/ruff format --check examples
	$(EXAMPLES_BIN)/mypy --strict --cache-dir target/examples/cache/mypy examples/mitsuba examples/tests
	$(TEST_EXAMPLES) -k 'not seeded'

# The causes that are given for wrong edits to the examples.
example-faults: $(FRAMECHECK_BIN) $(EXAMPLES_BIN)/pytest examples/threejs/node_modules
	$(TEST_EXAMPLES) -k seeded --capture=no

# FLIP against NVIDIA's own implementations.
oracles: $(FLIP_PYTHON)
	FLIP_PYTHON=$(FLIP_PYTHON) cargo test --package peers

bench: adapter $(ODIFF) $(VENV)/ready
	$(call install_wheel,release)
	$(VENV)/bin/pip install --quiet $(FLIP_EVALUATOR)
	cargo build --release --workspace --bin framecheck --test scenes --bench '*'
	ODIFF=$(ODIFF) PYTHON=$(VENV)/bin/python cargo bench --workspace --bench '*'

# Where there is no adapter, install a software Vulkan driver. OpenGL does not count unless it is
# asked for, since it lacks the subgroups that some tests need.
adapter:
	cargo build
	@WGPU_BACKEND=$${WGPU_BACKEND:-vulkan,metal,dx12} $(FRAMECHECK) doctor >/dev/null 2>&1 || .ci/install vulkan

.PHONY: target/debug/framecheck
target/debug/framecheck:
	cargo build

%/node_modules: %/package-lock.json
	npm --prefix $* ci

$(EXAMPLES_BIN)/pytest: examples/tests/requirements.txt examples/mitsuba/requirements.txt
	python3 -m venv target/examples
	$(EXAMPLES_BIN)/pip install --quiet --requirement $<
	touch $@

$(VENV)/ready: harness/python/requirements.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

$(FLIP_PYTHON):
	python3 -m venv target/flip
	target/flip/bin/pip install --quiet $(FLIP_EVALUATOR) numpy

$(ODIFF):
	npm install --prefix target/odiff odiff-bin@4.5.0
