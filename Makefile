# Without it, Mesa prints an error in tests that open a device of their own.
export XDG_RUNTIME_DIR ?= /tmp

FRAMECHECK := cargo run --quiet --
FLIP_PYTHON := $(CURDIR)/target/flip/bin/python
ODIFF := $(CURDIR)/target/odiff/node_modules/@odiff/linux-x64/odiff

.PHONY: run test golden debug fixtures browser oracles bench adapter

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

# FLIP against NVIDIA's own implementations.
oracles: $(FLIP_PYTHON)
	FLIP_PYTHON=$(FLIP_PYTHON) cargo test --package peers

bench: adapter $(ODIFF)
	cargo build --release --workspace --bin framecheck --test scenes --bench '*'
	ODIFF=$(ODIFF) cargo bench --workspace --bench '*'

# Where there is no adapter, install a software Vulkan driver. OpenGL does not count unless it is
# asked for, since it lacks the subgroups that some tests need.
adapter:
	cargo build
	@WGPU_BACKEND=$${WGPU_BACKEND:-vulkan,metal,dx12} $(FRAMECHECK) doctor >/dev/null 2>&1 || .ci/install vulkan

harness/browser/node_modules: harness/browser/package-lock.json
	npm --prefix harness/browser ci

$(FLIP_PYTHON):
	python3 -m venv target/flip
	target/flip/bin/pip install --quiet flip-evaluator==1.7 numpy

$(ODIFF):
	npm install --prefix target/odiff odiff-bin@4.5.0
