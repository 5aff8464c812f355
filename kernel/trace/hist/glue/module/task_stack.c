// SPDX-License-Identifier: GPL-2.0
/*
 * Walks the stack of a task that is off the CPU. stack_trace_save_tsk() leaves out the functions
 * of the scheduler, which a stack at sched_switch has, and older kernels do not export it.
 */
#include <linux/sched/task_stack.h>

#include "../common/switch_stack.h"

#if defined(CONFIG_X86)

#include <asm/unwind.h>

void hist_walk_stack(bool (*take)(void *data, unsigned long address), void *data,
		     struct task_struct *task)
{
	struct unwind_state state;

	for (unwind_start(&state, task, NULL, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		unsigned long address = unwind_get_return_address(&state);

		if (!address || !take(data, address))
			break;
	}
}

#elif defined(CONFIG_ARM64)

#include <asm/pointer_auth.h>

/* Each frame has a record of two words: the address of its caller's, and where it returns to. */
void hist_walk_stack(bool (*take)(void *data, unsigned long address), void *data,
		     struct task_struct *task)
{
	unsigned long low = (unsigned long)task_stack_page(task), frame = thread_saved_fp(task);
	unsigned long end = (unsigned long)task_pt_regs(task), address = thread_saved_pc(task);

	while (take(data, address) && frame >= low && frame < end && IS_ALIGNED(frame, 8)) {
		const unsigned long *record = (const unsigned long *)frame;

		low = frame + 2 * sizeof(*record);
		frame = READ_ONCE_NOCHECK(record[0]);
		address = ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(record[1]));
	}
}

#else

/* The stack of a task in a census is empty here. */
void hist_walk_stack(bool (*take)(void *data, unsigned long address), void *data,
		     struct task_struct *task)
{
}

#endif
