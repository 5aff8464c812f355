# SPDX-License-Identifier: GPL-2.0

# This code runs inside the tracer, which must not trace it.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
ccflags-$(CONFIG_TRACING_BRANCHES) += -DDISABLE_BRANCH_PROFILING
ifdef CONFIG_FUNCTION_TRACER
KCSAN_SANITIZE := n
endif
