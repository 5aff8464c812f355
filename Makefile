# SPDX-License-Identifier: GPL-2.0
# The entry points. README.md says what each is for.

chosen := $(FLAVOR)
FLAVOR ?= default
PREFIX ?= /usr/local

.PHONY: synthctl kernel module guest vm demo test soak bench lint docs patches install deb kernel-deb clean

synthctl:
	@scripts/synthctl $(FLAVOR)

kernel:
	@scripts/kernel $(FLAVOR)

# Without a FLAVOR, this is for KDIR or else for the running kernel.
module:
	@KDIR="$(KDIR)" scripts/module $(chosen)

# What a guest of FLAVOR needs.
guest: kernel synthctl
	@$(if $(filter debian% stock-debug,$(FLAVOR)),scripts/module $(FLAVOR))

# RUN reaches the guest as it was typed: make expands nothing in it.
unexport RUN
vm: export GUEST_COMMAND := $(value RUN)
vm: guest
	@scripts/vm -f $(FLAVOR) -- "$$GUEST_COMMAND"

demo: FLAVOR := $(or $(chosen),debian)
demo: guest
	@scripts/packages demo
	@scripts/vm -f $(FLAVOR) tools/tracing/synthctl/demo

# ONLY holds patterns for the names of suites, so the shell must not expand them.
test soak bench:
	@set -f; scripts/run -k $(if $(RESUME),-r) -f $(FLAVOR) $@ $(ONLY)

lint:
	@scripts/lint $(FILES)
	@$(if $(FILES),,scripts/lint-kernel)

docs:
	@scripts/docs

patches:
	@scripts/patches

# synthctl's Makefile runs in another folder, so a relative DESTDIR would move.
install:
	@scripts/synthctl default install PREFIX="$(PREFIX)" \
		DESTDIR="$(if $(DESTDIR),$$(realpath -m -- "$(DESTDIR)"))"

deb:
	@scripts/deb

kernel-deb:
	@scripts/kernel-deb "$(CONFIG)"

clean:
	rm -rf build
