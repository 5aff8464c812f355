# SPDX-License-Identifier: GPL-2.0

CFLAGS := -O1 -g -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
	-fsanitize=address,undefined -fno-sanitize-recover=all \
	-iquote $(TOP)/kernel/events/groups -Iinclude -isystem $(KSRC)/tools/include \
	-isystem $(TOP)/include -isystem $(KSRC)/tools/testing/selftests
POLICY := $(addprefix $(TOP)/kernel/events/groups/,choose policy store)
HEADERS := model.h $(POLICY:=.h) $(TOP)/include/linux/perf_groups.h

$(O)/properties: properties.c model.c driver.c $(POLICY:=.c) $(O)/rbtree.o $(HEADERS)
	$(CC) $(CFLAGS) -o $@ $(filter-out %.h,$^)

$(O)/rbtree.o: $(KSRC)/tools/lib/rbtree.c
	$(CC) -O1 -I$(KSRC)/tools/include -c -o $@ $<
