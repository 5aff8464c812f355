# SPDX-License-Identifier: GPL-2.0
# make [O=DIR]: builds DIR/synthctl.
# make install [DESTDIR=...] [PREFIX=...]: also the man pages and the completion.

O ?= .
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
RST2MAN ?= rst2man
CFLAGS ?= -O2 -g

folders := util system result read view format top serve tracefs engine record user plan run cmd
libraries := libtracefs libtraceevent libtracecmd json-c ncursesw libelf libdw libkmod libbpf
manual := ../../../Documentation/tools/synthctl

includes := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(libraries)))
flags := -std=gnu11 -D_GNU_SOURCE -iquote . $(includes) -Wall -Wextra -Werror -Wshadow \
	 -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers
objects := $(patsubst %.c,$(O)/synthctl.objects/%.o,$(wildcard $(folders:=/*.c)) syscall_table.c)
pages := $(patsubst $(manual)/%.rst,$(O)/man/%.1,$(wildcard $(manual)/synthctl*.rst))

# The user engine is the kernel's, built against stand-ins for the kernel's headers.
trace := $(abspath ../../../kernel/trace)
include $(trace)/hist/glue/user/user.mk
engine-objects := $(patsubst $(trace)/%.c,$(O)/synthctl.objects/trace/%.o,$(user-engine-sources))
engine-flags := $(stand-in-flags) $(stand-in-dialect) -include one_thread.h

$(O)/synthctl: $(objects) $(engine-objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs $(libraries)) -liberty -lZydis -lm

$(O)/synthctl.objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The engine's headers are not written for our stricter warnings, so they count as the system's.
$(O)/synthctl.objects/user/%.o: user/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(engine-flags) -isystem $(trace) $(CPPFLAGS) $(CFLAGS) -MD -MP -c -o $@ $<

$(O)/synthctl.objects/trace/%.o: $(trace)/%.c $(trace)/hist/glue/user/user.mk
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE $(engine-flags) -Wall -Werror -Wno-pointer-sign \
		$(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/synthctl.objects/format/html.o: $(wildcard format/page.*)

$(O)/synthctl.objects/syscall_table.o: $(O)/synthctl.objects/syscall_table.c system/syscalls.h
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# $(call calls,HEADER,BASE): a row of the table for each call in HEADER, if there is that header.
calls = printf '%s\n' '$(hash)if __has_include(<$(1)>)' '$(hash)include <$(1)>' '$(hash)endif' | \
	$(CC) $(CPPFLAGS) $(CFLAGS) -E -dM - | \
	sed -n 's/^.define __NR_\([a-z0-9_]*\) \(.*\)/{ $(2) + \2, "\1" },/p' | sort
hash := \#

$(O)/synthctl.objects/syscall_table.c: Makefile
	@mkdir -p $(@D)
	{ printf '#include %s\n' '<sys/syscall.h>' '"system/syscalls.h"' && \
	echo 'const struct syscall_name syscall_table[] = {' && \
	$(CC) $(CPPFLAGS) $(CFLAGS) -E -dM -include sys/syscall.h -x c /dev/null | \
		sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/{ SYS_\1, "\1" },/p' | sort && \
	echo '#ifdef __x86_64__' && \
	$(call calls,asm/unistd_32.h,SYSCALL_COMPAT) && \
	$(call calls,asm/unistd_x32.h,SYSCALL_COMPAT) && \
	printf '%s\n' '#endif' '{} };'; } >$@

$(O)/man/%.1: $(manual)/%.rst $(wildcard $(manual)/*.txt)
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

-include $(objects:.o=.d) $(engine-objects:.o=.d)

.PHONY: man install clean
.DELETE_ON_ERROR:
