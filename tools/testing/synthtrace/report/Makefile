# SPDX-License-Identifier: GPL-2.0
# synthctl's reporting side, on the host under ASan and UBSan.

source := $(TOP)/tools/tracing/synthctl
libraries := libtracefs libtraceevent json-c ncursesw cmocka

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -I$(source) \
	    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(libraries)))
CFLAGS := -g -Wall -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
LDLIBS := $(shell pkg-config --libs $(libraries)) -lm

report := $(patsubst $(source)/%.c,$(O)/%.o,$(wildcard $(source)/report/*.c))

all: $(O)/rig $(O)/model $(O)/round_trip $(O)/fuzz

$(O)/rig $(O)/model $(O)/round_trip: $(O)/%: $(O)/%.o $(report)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

$(O)/fuzz: $(O)/fuzz.o $(report)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/report/%.o: $(source)/report/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/report/html.o: $(wildcard $(source)/report/page.*)

-include $(wildcard $(O)/*.d $(O)/report/*.d)
