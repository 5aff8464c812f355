# SPDX-License-Identifier: GPL-2.0
# The user engine on the host, under ASan and UBSan. script.c stands in for the reader.

trace := $(TOP)/kernel/trace
tool := $(TOP)/tools/tracing/synthctl
include $(trace)/hist/glue/user/user.mk

libraries := cmocka json-c libtraceevent libbpf

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote $(tool) -I$(trace) $(stand-in-flags) \
	    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(libraries)))
CFLAGS := -g $(stand-in-dialect) -Wall -Werror -Wno-pointer-sign \
	  -fsanitize=address,undefined -fno-sanitize-recover=all

objects = $(patsubst $(TOP)/%.c,$(O)/%.o,$(abspath $(wildcard $1)))
plain := $(call objects,$(tool)/util/*.c $(tool)/record/io_devices.c \
	 $(patsubst %,$(tool)/system/%.c,btf cgroups symbols syscalls jit_map map_watch mapped_file \
	   mappings perf_rings))
with-engine := $(call objects,*.c $(tool)/user/*.c $(user-engine-sources))

$(O)/engine: $(with-engine) $(plain)
	$(CC) $(CFLAGS) -o $@ $^ $(shell pkg-config --libs $(libraries)) -lm

$(with-engine): CPPFLAGS += -include one_thread.h

$(O)/%.o: $(TOP)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(with-engine:.o=.d) $(plain:.o=.d)
