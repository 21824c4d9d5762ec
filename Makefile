FRAMECHECK := cargo run --quiet --

.PHONY: run test golden debug lint fixtures browser oracles bench adapter

# Render every case and compare it with its golden. FILTER narrows this, `golden` and `debug`.
run: adapter
	$(FRAMECHECK) test $(FILTER)

test: adapter
	cargo test

# Write the goldens that are missing or failing.
golden: adapter
	$(FRAMECHECK) update $(FILTER)

# Write a picture of every debug channel to target/framecheck-debug.
debug: adapter
	$(FRAMECHECK) render '$(FILTER)*/channel-*' --out target/framecheck-debug

# Installs a software Vulkan driver if there is no adapter at all.
adapter:
	cargo build
	@$(FRAMECHECK) doctor >/dev/null 2>&1 || .ci/install vulkan
