# SPDX-License-Identifier: GPL-2.0
# The entry points. README.md says what each is for.

FLAVOR ?= default

.PHONY: synthctl kernel vm demo test soak bench lint clean

synthctl:
	@scripts/synthctl $(FLAVOR)

kernel:
	@scripts/kernel $(FLAVOR)

# RUN reaches the guest as it was typed: make expands nothing in it.
unexport RUN
vm: export GUEST_COMMAND := $(value RUN)
vm: kernel synthctl
	@scripts/vm -f $(FLAVOR) -- "$$GUEST_COMMAND"

demo: kernel synthctl
	@scripts/packages demo
	@scripts/vm -f $(FLAVOR) tools/tracing/synthctl/demo

# ONLY holds patterns for the names of suites, so the shell must not expand them.
test soak bench:
	@set -f; scripts/run -k -f $(FLAVOR) $@ $(ONLY)

lint:
	@scripts/lint $(FILES)
	@$(if $(FILES),,scripts/lint-kernel)

clean:
	rm -rf build
