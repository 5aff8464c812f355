# SPDX-License-Identifier: GPL-2.0
# make [O=DIR]: builds DIR/synthctl.
# make install [DESTDIR=...] [PREFIX=...]: also the man pages and the completion.

O ?= .
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
RST2MAN ?= rst2man
CFLAGS ?= -O2 -g

folders := util system result read view format top tracefs plan run cmd
libraries := libtracefs libtraceevent json-c ncursesw libelf
manual := ../../../Documentation/tools/synthctl

includes := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(libraries)))
flags := -std=gnu11 -D_GNU_SOURCE -iquote . $(includes) -Wall -Wextra -Werror -Wshadow \
	 -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers
objects := $(patsubst %.c,$(O)/synthctl.objects/%.o,$(wildcard $(folders:=/*.c)) syscalls.c)
pages := $(patsubst $(manual)/%.rst,$(O)/man/%.1,$(wildcard $(manual)/synthctl*.rst))

$(O)/synthctl: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs $(libraries)) -lm

$(O)/synthctl.objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl.objects/format/html.o: $(wildcard format/page.*)

$(O)/synthctl.objects/syscalls.o: $(O)/synthctl.objects/syscalls.c system/names.h
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# The names that programmers know; the kernel's own are newfstat and the like.
$(O)/synthctl.objects/syscalls.c: Makefile
	@mkdir -p $(@D)
	{ printf '#include %s\n' '<sys/syscall.h>' '"system/names.h"' && \
	echo 'const struct syscall_name syscall_names[] = {' && \
	$(CC) $(CPPFLAGS) $(CFLAGS) -E -dM -include sys/syscall.h -x c /dev/null | \
		sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/{ SYS_\1, "\1" },/p' | sort && \
	echo '{} };'; } >$@

$(O)/man/%.1: $(manual)/%.rst
	@mkdir -p $(@D)
	$(RST2MAN) --strict $< $@

man: $(pages)

install: $(O)/synthctl $(pages)
	install -D $(O)/synthctl $(DESTDIR)$(PREFIX)/bin/synthctl
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/man/man1 $(pages)
	install -D -m 644 completion.bash \
		$(DESTDIR)$(PREFIX)/share/bash-completion/completions/synthctl

clean:
	rm -rf $(O)/synthctl $(O)/synthctl.objects $(O)/man

-include $(objects:.o=.d)

.PHONY: man install clean
.DELETE_ON_ERROR:
