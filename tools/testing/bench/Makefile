# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter -Wno-missing-field-initializers

all: $(O)/load $(O)/idlers $(O)/profiler.so

# Static, so that starting it fires few events and reads nothing from the host.
$(O)/load: load.c loads.c loads.h marks.h modules/bench_waits.h
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c,$^)

$(O)/idlers: idlers.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/profiler.so: profiler.c marks.h qemu.h
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
