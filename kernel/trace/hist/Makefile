# SPDX-License-Identifier: GPL-2.0

# This code runs inside the tracer, which must not trace it.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
ccflags-$(CONFIG_TRACING_BRANCHES) += -DDISABLE_BRANCH_PROFILING
ifdef CONFIG_FUNCTION_TRACER
KCSAN_SANITIZE := n
endif

include $(src)/sources.mk

obj-y += $(hist-engine) $(hist-glue-common)
obj-y += $(addprefix glue/builtin/,attach.o clocks.o enable.o entry.o files.o gate.o)
obj-y += $(addprefix glue/builtin/,last_error.o site.o snapshot.o synth.o trigger.o)
obj-y += $(hist-tasks) $(addprefix glue/builtin/,census_file.o instance.o target_file.o)
obj-y += $(addprefix glue/builtin/,command_file.o offsets_file.o stacks_file.o states_file.o)
obj-$(hist-has-callees) += $(hist-callees) glue/builtin/calls_file.o
obj-$(CONFIG_CFS_BANDWIDTH) += glue/builtin/quota.o
obj-$(CONFIG_BLOCK) += $(hist-io) glue/builtin/io_hooks.o
obj-$(CONFIG_HIST_TRIGGERS_DEBUG) += $(hist-engine-debug) glue/builtin/debug_file.o
