# SPDX-License-Identifier: GPL-2.0
# synthctl's reporting side, on the host under ASan and UBSan.

source := $(TOP)/tools/tracing/synthctl
libraries := libtracefs libtraceevent json-c ncursesw cmocka

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote $(source) \
	    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(libraries)))
CFLAGS := -g -Wall -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
LDLIBS := $(shell pkg-config --libs $(libraries)) -lm

sources := $(wildcard $(patsubst %,$(source)/%/*.c,util result read view format top)) \
	   $(patsubst %,$(source)/cmd/%.c,show diff input show_args report_options) \
	   $(source)/tracefs/flags.c
report := $(sources:$(source)/%.c=$(O)/synthctl/%.o)

all: $(O)/rig $(O)/model $(O)/round_trip $(O)/fuzz

$(O)/rig $(O)/model $(O)/round_trip: $(O)/%: $(O)/%.o $(report)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

$(O)/fuzz: $(O)/fuzz.o $(report)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl/%.o: $(source)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl/format/html.o: $(wildcard $(source)/format/page.*)

-include $(wildcard $(O)/*.d $(O)/synthctl/*/*.d)
