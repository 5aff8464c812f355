# SPDX-License-Identifier: GPL-2.0
# Builds kernel sources unchanged for the host. A test folder includes this.
# Every file gets shim.h first.

shim := $(TOP)/tools/testing/synthtrace/shim
trace := $(TOP)/kernel/trace

include $(trace)/hist/glue/user/user.mk

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE $(stand-in-flags) -iquote $(trace) -include $(shim)/shim.h
# The kernel's own build checks formats and min(), which differ here.
CFLAGS := -g $(stand-in-dialect) -pthread \
	  -Wall -Werror -Wno-format -Wno-pointer-sign

# Each way of building has a folder under $(O).
ways := asan fuzz tsan fast
sanitized := -O1 -Wno-compare-distinct-pointer-types
checked := $(sanitized) -fsanitize=address,undefined -fno-sanitize-recover=all
flags_asan := $(checked) -DSHIM_INTERRUPTS
flags_fuzz := $(checked) -fsanitize=fuzzer-no-link
flags_tsan := $(sanitized) -fsanitize=thread -DSHIM_TSAN
flags_fast := -O2
# What is timed comes from the compiler that builds the kernel and synthctl.
$(O)/fast/%.o: CC := gcc

# $(call objects,WAY,SOURCES): the objects of those sources and of the shim
objects = $(patsubst $(TOP)/%.c,$(O)/$1/%.o,$(abspath $2 $(wildcard $(shim)/*.c) $(stand-in-sources)))

define rules
$(O)/$1/%.o: $(TOP)/%.c $(shim)/shim.mk
	@mkdir -p $$(@D)
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $$(flags_$1) -MMD -MP -c -o $$@ $$<
endef
$(foreach way,$(ways),$(eval $(call rules,$(way))))

# $(call link,WAY)
link = $(CC) $(CFLAGS) $(subst fuzzer-no-link,fuzzer,$(flags_$1)) -o $@ $^ $(LDLIBS)

.DEFAULT_GOAL := all
.SECONDARY:
-include $(shell find $(O) -name '*.d')
