# SPDX-License-Identifier: GPL-2.0
# The entry points. README.md says what each is for.

FLAVOR ?= default

.PHONY: kernel synthctl vm clean

synthctl:
	@scripts/packages synthctl
	@$(MAKE) --no-print-directory -C tools/tracing/synthctl O=$(CURDIR)/build

kernel:
	@scripts/kernel $(FLAVOR)

# RUN reaches the guest as it was typed: make expands nothing in it.
unexport RUN
vm: export GUEST_COMMAND := $(value RUN)
vm: kernel synthctl
	@scripts/vm -f $(FLAVOR) -- "$$GUEST_COMMAND"

clean:
	rm -rf build
