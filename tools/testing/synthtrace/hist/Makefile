# SPDX-License-Identifier: GPL-2.0
# The hist engine's portable core on the host. world/ stands in for its glue.

include ../shim/shim.mk
include $(trace)/hist/sources.mk

LDLIBS := -lcmocka -ljson-c
engine := $(patsubst %.o,$(trace)/hist/%.c,$(hist-engine) $(hist-engine-debug))
core := $(engine) $(wildcard world/*.c) $(trace)/synth/parse.c
tests := commands statistics expressions calls overflow keys pairing nest no_memory interrupts

all: $(addprefix $(O)/,$(tests) races fuzz_parse fuzz_run scaling)

$(addprefix $(O)/,$(tests)): $(O)/%: $(O)/asan/$(CURDIR:$(TOP)/%=%)/%.o \
				     $(call objects,asan,rig.c $(core))
	$(call link,asan)

$(O)/races: $(call objects,tsan,races.c rig.c $(core))
	$(call link,tsan)

$(O)/fuzz_parse: $(call objects,fuzz,fuzz_parse.c $(core))
	$(call link,fuzz)

$(O)/fuzz_run: $(call objects,fuzz,fuzz_run.c $(core))
	$(call link,fuzz)

$(O)/scaling: $(call objects,fast,scaling.c $(core))
	$(call link,fast)
