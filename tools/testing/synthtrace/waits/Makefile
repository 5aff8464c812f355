# SPDX-License-Identifier: GPL-2.0
# The structures that say what kept a task from a CPU, on the host

include ../shim/shim.mk

LDLIBS := -lcmocka

all: $(O)/properties

$(O)/properties: $(call objects,asan,properties.c $(patsubst %.o,$(trace)/hist/%.c,$(hist-waits)))
	$(call link,asan)
