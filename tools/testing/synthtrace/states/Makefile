# SPDX-License-Identifier: GPL-2.0
# The code that divides a thread's time into states, on the host

include ../shim/shim.mk

LDLIBS := -lcmocka

all: $(O)/stretches

# The test has its own names for the frames of a stack.
$(O)/stretches: $(filter-out %/repeatable.o,$(call objects,asan,stretches.c \
		$(patsubst %.o,$(trace)/hist/%.c,$(hist-states) waits/blame.o)))
	$(call link,asan)
