# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O2 -g -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter -Werror
VPATH := differential module

all: $(addprefix $(O)/,fail_nth hide libtracefs_user reload reroute.so play scene wait_scene)

$(O)/libtracefs_user: LIBS = $(shell pkg-config --cflags --libs libtracefs | sed 's/-I/-isystem /g')
$(O)/scene: LIBS = -static -pthread

$(O)/%: %.c
	$(CC) $(CFLAGS) -o $@ $< $(LIBS)

$(O)/%.so: %.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<

.PHONY: all
