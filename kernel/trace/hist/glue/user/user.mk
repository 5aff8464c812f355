# SPDX-License-Identifier: GPL-2.0
# How a program builds the engine against include/. Set $(trace) to kernel/trace, and $(O).

include $(trace)/hist/sources.mk

user-engine-sources := $(wildcard $(trace)/hist/glue/user/*.c) $(abspath $(patsubst \
	%.o,$(trace)/hist/%.c,$(hist-engine) $(hist-standalone) $(hist-waits) $(hist-states) \
	$(hist-stacks) glue/common/scratch.o glue/standalone/task_time.o))
stand-in-sources := $(addprefix $(trace)/hist/glue/user/,print.c text.c)

# Each kernel header that a portable file names becomes an empty file, which is used unless the
# C library has one of that name. This is no recipe, because the linter runs none.
portable := $(filter-out %/glue/,$(wildcard $(trace)/hist/*/)) $(trace)/hist/glue/standalone \
	    $(trace)/hist/glue/common/scratch.[ch] $(trace)/synth
emptied := $(sort $(shell grep -rhoE '<(asm|linux)/[a-z0-9_/]+\.h>' $(portable) | tr -d '<>'))
$(shell mkdir -p $(O)/empty && cd $(O)/empty && mkdir -p $(sort $(dir $(emptied))) && \
	touch -a $(emptied))

stand-in-flags := -I$(trace)/hist/glue/user/include -idirafter $(O)/empty
# The kernel's dialect of C
stand-in-dialect := -fno-strict-aliasing -fno-strict-overflow -funsigned-char
