# SPDX-License-Identifier: GPL-2.0
# The objects of the hist engine, relative to this folder. Every build of the engine
# takes them from here, and adds the glue that answers core/env.h for it.

hist-engine := $(addprefix base/,error.o pool.o)
hist-engine += $(addprefix parse/,action.o expr.o parse.o)
hist-engine += $(addprefix data/,count.o key.o nest.o pairing.o sketch.o store.o)
hist-engine += $(addprefix data/,table.o tally.o track.o)
hist-engine += $(addprefix spec/,compare.o layout.o modifier.o readback.o spec.o)
hist-engine += $(addprefix core/,field.o registry.o)
hist-engine += $(addprefix filter/,comparison.o cpus.o filter.o glob.o match.o operand.o)
hist-engine += $(addprefix bind/,action.o bind.o call.o field.o field_hist.o term.o var.o)
hist-engine += $(addprefix run/,act.o fetch.o guard.o run.o simple.o steps.o)
hist-engine += $(addprefix compile/,compile.o record.o term.o)
hist-engine += $(addprefix read/,buckets.o copy.o order.o statistic.o text.o waiting.o)
hist-engine += $(addprefix read/,json.o json_names.o json_parts.o json_string.o)
hist-engine += $(addprefix control/,clock.o command.o drain.o fold.o hist.o read_site.o trigger.o)

# Only the file hist_debug needs this.
hist-engine-debug := read/debug.o

# The part of the glue that needs only the kernel's public headers and exported symbols.
hist-glue-common := $(addprefix glue/common/,peek.o reader.o scratch.o task.o unwind.o)
hist-glue-common += glue/common/user_stack.o
ifeq ($(CONFIG_X86_64)$(CONFIG_UNWINDER_ORC),yy)
hist-glue-common += $(addprefix glue/common/,frame_rule.o frames.o)
endif

# What the glue records of the scheduler, to say what kept a task from a CPU.
hist-waits := $(addprefix waits/,blame.o history.o moves.o stay.o throttle.o)

# What divides the time of a thread into states.
hist-states := $(addprefix states/,context.o request.o rules.o thread.o)

# What walks a stack in user space, and keeps stacks by their ids.
hist-stacks := $(addprefix stacks/,print.o store.o table.o user_walk.o)

# The functions, the target and the census of Documentation/tasks.rst, for the kernel.
hist-tasks := $(hist-waits) $(addprefix glue/common/,blocker.o census.o follow.o functions.o)
hist-tasks += $(addprefix glue/common/,opaque.o recorder.o switch_stack.o target.o)
hist-tasks += $(addprefix glue/common/,target_lines.o task_functions.o task_info.o)
hist-tasks += $(hist-states) $(addprefix glue/common/,states.o watch.o watch_probes.o)
hist-tasks += $(hist-stacks) glue/common/stack_ids.o

# The file hist_calls, for the kernel. glue/common/callees.h has the same condition.
hist-callees := callees/line.o $(addprefix glue/common/,callee_events.o callees.o)
hist-has-callees := $(and $(CONFIG_KRETPROBES),$(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API),$(CONFIG_64BIT))

# The events io_issue and io_done, for the kernel.
hist-io := $(addprefix glue/common/,io.o io_table.o)

# What the module and synthctl use in place of the tracing core.
hist-standalone := $(addprefix glue/standalone/,emit.o fields.o files.o listener.o log.o)
hist-standalone += $(addprefix glue/standalone/,recording.o site.o switch.o synth.o trigger_file.o)
hist-standalone += glue/standalone/stacks_file.o $(addprefix ../synth/,format.o parse.o record.o)
