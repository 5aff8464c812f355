# SPDX-License-Identifier: GPL-2.0

# This code runs inside the tracer, which must not trace it.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
ccflags-$(CONFIG_TRACING_BRANCHES) += -DDISABLE_BRANCH_PROFILING
ifdef CONFIG_FUNCTION_TRACER
KCSAN_SANITIZE := n
endif

obj-y += command.o emit.o event.o format.o parse.o print.o record.o
obj-y += api_define.o api_trace.o
obj-$(CONFIG_PERF_EVENTS) += perf.o
