# SPDX-License-Identifier: GPL-2.0

# This code runs inside the tracer, which must not trace it.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
ccflags-$(CONFIG_TRACING_BRANCHES) += -DDISABLE_BRANCH_PROFILING
ifdef CONFIG_FUNCTION_TRACER
KCSAN_SANITIZE := n
endif

# From text to a program
obj-y += error.o pool.o parse.o parse_action.o parse_expr.o
obj-y += modifier.o spec.o
obj-y += bind.o bind_action.o bind_extra.o bind_field.o bind_term.o bind_var.o
obj-y += describe.o match.o layout.o compile.o compile_term.o
obj-y += command.o hist.o trigger.o clock.o

# The event's path, and what it writes to
obj-y += run.o steps.o act.o count.o pairing.o track.o
obj-y += key.o table.o tally.o store.o

# Reading
obj-y += survey.o snapshot.o statistic.o order.o text.o json.o json_string.o
obj-$(CONFIG_HIST_TRIGGERS_DEBUG) += debug.o glue/debug_file.o

obj-y += $(addprefix glue/,capture.o clocks.o files.o hook.o last_error.o)
obj-y += $(addprefix glue/,scratch.o site.o switch.o task.o trigger.o unwind.o)
