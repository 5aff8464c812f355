# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
	-isystem $(KSRC)/tools/testing/selftests
PROGRAMS := $(basename $(filter-out lib.c,$(wildcard *.c)))

all: $(addprefix $(O)/,$(PROGRAMS))

$(O)/lib.o: lib.c lib.h
	$(CC) $(CFLAGS) -c -o $@ $<

$(O)/%: %.c $(O)/lib.o lib.h
	$(CC) $(CFLAGS) -o $@ $< $(O)/lib.o -lm
