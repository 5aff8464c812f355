# SPDX-License-Identifier: GPL-2.0
# The hist engine's portable core on the host. world/ stands in for its glue.

include ../shim/shim.mk

LDLIBS := -lcmocka -ljson-c
engine := $(patsubst %.o,$(trace)/hist/%.c,$(hist-engine) $(hist-engine-debug))
core := $(engine) $(wildcard world/*.c) $(trace)/synth/parse.c $(trace)/synth/record.c
tests := commands statistics expressions calls filters overflow keys pairing nest no_memory \
	 spans sums interrupts

all: $(addprefix $(O)/,$(tests) races fuzz_parse fuzz_filter fuzz_run scaling)

$(addprefix $(O)/,$(tests)): $(O)/%: $(O)/asan/$(CURDIR:$(TOP)/%=%)/%.o \
				     $(call objects,asan,rig.c $(core))
	$(call link,asan)

$(O)/races: $(call objects,tsan,races.c rig.c $(core))
	$(call link,tsan)

$(O)/fuzz_%: $(O)/fuzz/$(CURDIR:$(TOP)/%=%)/fuzz_%.o $(call objects,fuzz,$(core))
	$(call link,fuzz)

$(O)/scaling: $(call objects,fast,scaling.c $(core))
	$(call link,fast)
