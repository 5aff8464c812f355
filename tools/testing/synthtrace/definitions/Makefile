# SPDX-License-Identifier: GPL-2.0
# The parser of synthetic event definitions, on the host

include ../shim/shim.mk

LDLIBS := -lcmocka

all: $(O)/parse $(O)/fuzz_definition

$(O)/parse: $(call objects,asan,parse.c $(trace)/synth/parse.c)
	$(call link,asan)

$(O)/fuzz_definition: $(call objects,fuzz,fuzz_definition.c $(trace)/synth/parse.c)
	$(call link,fuzz)
