# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
	-Wno-missing-field-initializers \
	-isystem $(KSRC)/tools/testing/selftests
PROGRAMS := $(basename $(filter-out lib.c,$(wildcard *.c)))
KERNEL_TESTS := $(KSRC)/tools/testing/selftests/perf_events

all: $(addprefix $(O)/,$(PROGRAMS)) \
	$(patsubst $(KERNEL_TESTS)/%.c,$(O)/kernel/%,$(wildcard $(KERNEL_TESTS)/*.c))

$(O)/lib.o: lib.c lib.h
	$(CC) $(CFLAGS) -c -o $@ $<

$(O)/%: %.c $(O)/lib.o lib.h modules/intelregs.h
	$(CC) $(CFLAGS) -o $@ $< $(O)/lib.o -lm

$(O)/kernel/%: $(KERNEL_TESTS)/%.c
	@mkdir -p $(@D)
	$(CC) -w -D_GNU_SOURCE= -o $@ $< -pthread
