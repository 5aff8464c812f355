# SPDX-License-Identifier: GPL-2.0
# The parser of the lines of hist_calls, on the host

include ../shim/shim.mk

LDLIBS := -lcmocka
parser := $(trace)/hist/callees/line.c

all: $(O)/lines $(O)/fuzz_line

$(O)/lines: $(call objects,asan,lines.c $(parser))
	$(call link,asan)

$(O)/fuzz_line: $(call objects,fuzz,fuzz_line.c $(parser))
	$(call link,fuzz)
