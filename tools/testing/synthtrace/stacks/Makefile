# SPDX-License-Identifier: GPL-2.0
# The store of stacks and the walk of a user stack, on the host

include ../shim/shim.mk

LDLIBS := -lcmocka -ljson-c

all: $(O)/store $(O)/walks

$(O)/store: $(call objects,asan,store.c $(patsubst %.o,$(trace)/hist/%.c,$(hist-stacks) \
		read/json_string.o))
	$(call link,asan)

$(O)/walks: $(call objects,asan,walks.c $(trace)/hist/stacks/user_walk.c)
	$(call link,asan)
