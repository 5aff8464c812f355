# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter

all: $(O)/scene $(O)/workload $(O)/caller $(O)/refuse.so $(O)/waiters $(O)/wait_scene
all: $(O)/plant $(O)/server
all: $(O)/chains $(O)/chains-bare $(O)/first.so $(O)/second.so
all: $(O)/everyday
all: $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),$(O)/i386 $(O)/shapes)

# Static, so that starting it makes few system calls and waits for no file.
$(O)/workload: workload.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/plant: plant.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/server: server.c
	$(CC) $(CFLAGS) -g -fomit-frame-pointer -pthread -Wl,-z,now -o $@ $<

$(O)/scene: ../synthtrace/scene.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/waiters: waiters.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/wait_scene: ../synthtrace/wait_scene.c
	$(CC) $(CFLAGS) -static -pthread -o $@ $<

$(O)/caller: caller.c twin.c twin.h
	$(CC) $(CFLAGS) -static -pthread -o $@ $(filter %.c,$^)

# Each call keeps its frame, so that the source tells the stack.
FRAMES := -g -fno-optimize-sibling-calls -fno-omit-frame-pointer

$(O)/chains: chains.c
	$(CC) $(CFLAGS) $(FRAMES) -pthread -o $@ $<

$(O)/chains-bare: chains.c
	$(CC) $(CFLAGS) $(FRAMES) $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)), \
		-fomit-frame-pointer) -pthread -o $@ $<

$(O)/first.so $(O)/second.so: $(O)/%.so: plugin.c
	$(CC) $(CFLAGS) $(FRAMES) -DNAME=in_plugin_$(if $(filter first,$*),1,2) -shared -fPIC -o $@ $<

$(O)/everyday: everyday.c
	$(CC) $(CFLAGS) -Wno-missing-field-initializers -pthread -o $@ $<

$(O)/shapes: shapes.cc
	$(CXX) -O2 -Wall -Wextra -Werror -o $@ $<

$(O)/i386: i386.S
	$(CC) -m32 -static -nostdlib -o $@ $<

$(O)/refuse.so: refuse.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
