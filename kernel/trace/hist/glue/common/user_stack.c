// SPDX-License-Identifier: GPL-2.0
/* Gives stacks/user_walk.c the registers and the memory of the current task, or of another. */
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "../../core/env.h"
#include "../../stacks/user_walk.h"
#include "scratch.h"
#include "stack_ids.h"
#include "task_info.h"

/* Libraries lie within this distance of the place where a process's mappings begin. */
#define LIBRARY_REACH	(64ULL << 30)

/* No instruction that calls is longer, apart from its prefixes. */
#define CALL_BYTES	7

struct walker {
	struct hist_user_walk walk;
	struct task_struct *task;
	struct mm_struct *mm;
};

/* A bit for each context that is in a walk */
static DEFINE_PER_CPU(u32, walking);

/* @end is where the instruction would end. One that is indirect has its length in its operand. */
static bool is_x86_call(const u8 *end)
{
	if (end[-5] == 0xe8)
		return true;
	for (int length = 2; length <= CALL_BYTES; length++) {
		u8 operand = end[1 - length], mode = operand >> 6, base = operand & 7;
		int wanted = 2 + (mode != 3 && base == 4);

		if (end[-length] != 0xff || (operand >> 3 & 7) != 2)
			continue;
		if (!mode && base == 4 && length > 2)
			base = end[2 - length] & 7;
		wanted += mode == 1 ? 1 : mode == 2 || (!mode && base == 5) ? 4 : 0;
		if (length == wanted)
			return true;
	}
	return false;
}

/* Whether the current task can run the page at @address. With interrupts off, its tables stay. */
static bool is_own_code(unsigned long address)
{
#ifdef CONFIG_X86_64
	pteval_t flags;
	pgd_t pgd;
	p4d_t p4d;
	pud_t pud;
	pmd_t pmd;

	if (address >= TASK_SIZE_MAX)
		return false;
	guard(irqsave)();
	pgd = READ_ONCE(*pgd_offset(current->mm, address));
	if (!pgd_present(pgd))
		return false;
	p4d = READ_ONCE(*p4d_offset(&pgd, address));
	if (!p4d_present(p4d))
		return false;
	pud = READ_ONCE(*pud_offset(&p4d, address));
	if (!pud_present(pud) || pud_leaf(pud))
		return false;
	pmd = READ_ONCE(*pmd_offset(&pud, address));
	flags = pmd_flags(pmd);
	if (flags & _PAGE_PRESENT && !pmd_leaf(pmd))
		flags = pte_flags(ptep_get(pte_offset_kernel(&pmd, address)));
	return (flags & (_PAGE_PRESENT | _PAGE_NX)) == _PAGE_PRESENT;
#else
	return false;
#endif
}

/* A word on the stack may point to the registers of a device, which a read can change. */
static bool may_read_code(const struct walker *walker, u64 first, u64 last)
{
	return walker->task != current ||
	       (is_own_code(last) && (!((first ^ last) >> PAGE_SHIFT) || is_own_code(first)));
}

/* To look up the mapping takes a lock, so this goes by the code that comes before the address. */
static bool may_return(struct hist_user_walk *walk, u64 address)
{
	const struct walker *walker = container_of(walk, struct walker, walk);
	const struct mm_struct *mm = walker->mm;
	u8 code[CALL_BYTES];

	if (!IS_ENABLED(CONFIG_X86_64) || (address > mm->start_code && address <= mm->end_code))
		return true;
	/* The first thread's stack is full of pointers to itself, which are not worth a read. */
	if (mm->start_stack - walk->sp < SZ_32M && address >= walk->sp && address < mm->env_end)
		return false;
	return (walk->is_narrow || address - mm->mmap_base + LIBRARY_REACH < 2 * LIBRARY_REACH) &&
	       may_read_code(walker, address - sizeof(code), address - 1) &&
	       walk->read(walk, address - sizeof(code), code, sizeof(code)) &&
	       is_x86_call(code + sizeof(code));
}

static void set_registers(struct hist_user_walk *walk, struct pt_regs *regs)
{
	walk->ip = instruction_pointer(regs);
	walk->sp = user_stack_pointer(regs);
	walk->fp = 0;
	walk->link = 0;
	walk->mask = U64_MAX;
	walk->is_narrow = false;
	walk->keeps_top = false;
#if defined(CONFIG_X86)
	walk->fp = frame_pointer(regs);
	walk->is_narrow = !user_64bit_mode(regs);
	walk->keeps_top = !walk->is_narrow;
#elif defined(CONFIG_ARM64)
	if (!compat_user_mode(regs)) {
		walk->fp = frame_pointer(regs);
		walk->link = procedure_link_pointer(regs);
		walk->mask = BIT_ULL(vabits_actual) - 1;
	}
#endif
}

/* In the middle of an exec, the registers are still those of the old program. */
static bool has_user_stack(const struct task_struct *task, const struct mm_struct *mm)
{
	return mm && mm->start_code && !(task->flags & (PF_KTHREAD | PF_IO_WORKER));
}

/* The caller has preemption off, and the task has not been released. */
static u64 add(const struct hist_stack_taker *taker, const unsigned long *kernel,
	       const struct walker *walker)
{
	struct task_struct *task = walker->task;

	return hist_stacks_add(taker->stacks, &(struct hist_stack){
		kernel, walker->walk.words, walker->walk.nr, task_tgid_nr_ns(task, taker->ns),
		task->group_leader->start_time + task->self_exec_id, ktime_get_mono_fast_ns(),
	});
}

/* Above the first frame lie the arguments, and addresses next to which a read would fault. */
static bool is_above_frames(struct hist_user_walk *walk, u64 address)
{
	const struct mm_struct *mm = container_of(walk, struct walker, walk)->mm;

	return mm->start_stack - walk->sp < SZ_32M && address >= mm->start_stack &&
	       address < mm->env_end;
}

static bool read_current(struct hist_user_walk *walk, u64 address, void *to, size_t size)
{
	return !is_above_frames(walk, address) &&
	       !copy_from_user_nofault(to, u64_to_user_ptr(address), size);
}

/*
 * Returns the walk, in scratch space that the caller gives back; or NULL. A read can cause events,
 * such as page_fault_kernel, and those get no walk of their own.
 */
static struct walker *walk_current(bool may_keep_top)
{
	u32 context = BIT(2 * interrupt_context_level() + !!irqs_disabled());
	struct walker *walker = hist_scratch_top();

	if (raw_cpu_read(walking) & context ||
	    !hist_scratch_take(walker, ALIGN(sizeof(*walker), sizeof(u64))))
		return NULL;
	walker->task = current;
	walker->mm = current->mm;
	walker->walk.read = read_current;
	walker->walk.may_return = may_return;
	set_registers(&walker->walk, task_pt_regs(current));
	walker->walk.keeps_top &= may_keep_top;
	this_cpu_or(walking, context);
	hist_walk_user_stack(&walker->walk);
	this_cpu_and(walking, ~context);
	return walker;
}

u64 hist_current_stack_id(const struct hist_stack_taker *taker, const unsigned long *kernel)
{
	struct walker *walker;
	u64 id;

	if (!has_user_stack(current, current->mm))
		return hist_kernel_stack_id(taker, kernel);
	walker = walk_current(true);
	if (!walker)
		return HIST_LOST_STACK;
	id = add(taker, kernel, walker);
	hist_scratch_return(walker);
	return id;
}

/**
 * hist_unwind_user - record the current task's stack in user space
 * @stack: zeroes; gets the number of frames, and the frames
 */
void hist_unwind_user(unsigned long *stack)
{
	struct walker *walker = has_user_stack(current, current->mm) ? walk_current(false) : NULL;

	if (!walker)
		return;
	hist_user_frames(walker->walk.words, walker->walk.nr, stack);
	hist_scratch_return(walker);
}

/* The process may be stuck with its mappings locked, or its pages may be on a stuck disk. */
static bool read_other(struct hist_user_walk *walk, u64 address, void *to, size_t size)
{
	struct walker *walker = container_of(walk, struct walker, walk);
	struct vm_area_struct *vma;
	bool is_memory;

	if (!mmap_read_trylock(walker->mm))
		return false;
	/* Outside a mapping, access_process_vm() takes the lock for writing, to grow the stack. */
	vma = vma_lookup(walker->mm, address);
	is_memory = vma && size <= vma->vm_end - address && !(vma->vm_flags & (VM_IO | VM_PFNMAP));
	mmap_read_unlock(walker->mm);
	return is_memory &&
	       access_process_vm(walker->task, address, to, size, FOLL_NOFAULT) == size;
}

static u64 walk_other(const struct hist_stack_taker *taker, struct task_struct *task,
		      struct mm_struct *mm)
{
	struct walker *walker __free(kfree) = kmalloc(sizeof(*walker), GFP_KERNEL);
	struct pt_regs regs;

	/* A task that has died meanwhile has given up its kernel stack. */
	if (!walker || hist_task_on_cpu(task) ||
	    copy_from_kernel_nofault(&regs, task_pt_regs(task), sizeof(regs)))
		return HIST_LOST_STACK;
	walker->task = task;
	walker->mm = mm;
	walker->walk.read = read_other;
	walker->walk.may_return = may_return;
	set_registers(&walker->walk, &regs);
	hist_walk_user_stack(&walker->walk);

	guard(rcu)();
	guard(preempt)();
	return pid_alive(task) ? add(taker, NULL, walker) : HIST_NO_STACK;
}

static unsigned long count_switches(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

struct hist_sleeper_stack hist_take_sleeper_stack(const struct hist_stack_taker *taker,
						  struct task_struct *task)
{
	struct hist_sleeper_stack stack = { HIST_NO_STACK, count_switches(task) };
	struct mm_struct *mm = get_task_mm(task);

	if (has_user_stack(task, mm))
		stack.id = walk_other(taker, task, mm);
	if (mm)
		mmput(mm);
	return stack;
}

bool hist_sleeper_stack_holds(const struct hist_sleeper_stack *stack,
			      const struct task_struct *task)
{
	return stack->id == HIST_NO_STACK || stack->switches == count_switches(task);
}
