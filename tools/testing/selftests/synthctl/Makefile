# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter

all: $(O)/scene $(O)/workload $(O)/refuse.so

# Static, so that starting it makes few system calls and waits for no file.
$(O)/workload: workload.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/scene: ../synthtrace/scene.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/refuse.so: refuse.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
