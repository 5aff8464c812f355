# SPDX-License-Identifier: GPL-2.0
# synthctl's reporting side, on the host under ASan and UBSan.

source := $(TOP)/tools/tracing/synthctl
libraries := json-c ncursesw cmocka
tracing_libraries := libtracefs libtraceevent libkmod

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote $(source) \
	    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I \
		$(libraries) $(tracing_libraries)))
CFLAGS := -g -Wall -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
LDLIBS := $(shell pkg-config --libs $(libraries)) -lm

objects_of = $(patsubst $(source)/%.c,$(O)/synthctl/%.o,$(wildcard $(1:%=$(source)/%.c)))
report := $(call objects_of,util/* result/* read/* view/* format/* top/*)
commands := $(call objects_of,tracefs/* serve/* system/process \
		$(addprefix engine/,engine choose builtin module) \
		$(addprefix cmd/,arguments options input live show diff serve) plan/options)

all: $(O)/rig $(O)/model $(O)/round_trip $(O)/fuzz $(O)/fuzz_serve

$(O)/rig $(O)/model $(O)/round_trip: $(O)/%: $(O)/%.o $(report)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

# Only the rig is linked with the tracing libraries, which proves that the report needs neither.
$(O)/rig: $(commands)
$(O)/rig: LDLIBS += $(shell pkg-config --libs $(tracing_libraries))

$(O)/fuzz_serve: $(call objects_of,serve/address)
$(O)/fuzz $(O)/fuzz_serve: $(O)/%: $(O)/%.o $(report)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl/%.o: $(source)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl/format/html.o: $(wildcard $(source)/format/page.*)

-include $(wildcard $(O)/*.d $(O)/synthctl/*/*.d)
