# SPDX-License-Identifier: GPL-2.0
# synthctl's reader of trace buffers and recordings, on the host.

source := $(TOP)/tools/tracing/synthctl
libraries := libtraceevent cmocka

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote $(source) \
	    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(libraries)))
CFLAGS := -g -Wall -Werror
merged := $(addprefix $(source)/,record/reader.c record/merge.c record/layout.c util/util.c \
	  util/error.c util/text.c)

all: $(O)/forge $(O)/merge

$(O)/forge: forge.c Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -O2 -o $@ $<

$(O)/merge: merge.c $(merged) $(wildcard $(source)/record/*.h) Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -fsanitize=address,undefined -fno-sanitize-recover=all -o $@ \
		$(filter %.c,$^) $(shell pkg-config --libs $(libraries))
