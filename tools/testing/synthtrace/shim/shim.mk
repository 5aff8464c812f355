# SPDX-License-Identifier: GPL-2.0
# Builds kernel sources unchanged for the host. A test folder includes this.
# Lists, types and arithmetic come from the kernel's tools/include, and the rest
# from shim.h, which every file gets first.

shim := $(TOP)/tools/testing/synthtrace/shim
trace := $(TOP)/kernel/trace

# The headers that shim.h stands for are empty. The linter needs them too, and runs no recipe.
covered := asm/local64 $(addprefix linux/,atomic cache cpumask kallsyms limits minmax mm \
	   preempt random refcount sched seq_file slab smp sort string_choices)
$(shell mkdir -p $(O)/include/asm $(O)/include/linux && cd $(O)/include && touch -a $(covered:=.h))

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -I$(O)/include -isystem $(KSRC)/tools/include \
	    -iquote $(trace) -include $(shim)/shim.h
# The kernel's dialect. Its own build checks formats and min(), which differ here.
CFLAGS := -g -fno-strict-aliasing -fno-strict-overflow -funsigned-char -pthread \
	  -Wall -Werror -Wno-format -Wno-pointer-sign -Wno-compare-distinct-pointer-types

# Each way of building has a folder under $(O).
ways := asan fuzz tsan fast
checked := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
flags_asan := $(checked) -DSHIM_INTERRUPTS
flags_fuzz := $(checked) -fsanitize=fuzzer-no-link
flags_tsan := -O1 -fsanitize=thread
flags_fast := -O2

# $(call objects,WAY,SOURCES): the objects of those sources and of the shim
objects = $(patsubst $(TOP)/%.c,$(O)/$1/%.o,$(abspath $2 $(wildcard $(shim)/*.c))) $(O)/$1/libstring.o

define rules
$(O)/$1/%.o: $(TOP)/%.c $(shim)/shim.mk
	@mkdir -p $$(@D)
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $$(flags_$1) -MMD -MP -c -o $$@ $$<

$(O)/$1/libstring.o: $(KSRC)/tools/lib/string.c $(KSRC)/tools/lib/ctype.c
	@mkdir -p $$(@D)
	$$(CC) -O2 -isystem $(KSRC)/tools/include -r -o $$@ $$^
endef
$(foreach way,$(ways),$(eval $(call rules,$(way))))

# $(call link,WAY)
link = $(CC) $(CFLAGS) $(subst fuzzer-no-link,fuzzer,$(flags_$1)) -o $@ $^ $(LDLIBS)

.DEFAULT_GOAL := all
.SECONDARY:
-include $(shell find $(O) -name '*.d')
