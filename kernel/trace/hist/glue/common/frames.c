// SPDX-License-Identifier: GPL-2.0
/*
 * Most of the unwinder's time goes into finding and checking what its tables say about each
 * frame. This file remembers the answers, as rules, and reads each return address from the real
 * stack with them. Nothing of an earlier stack is reused. A stack with any frame that has no
 * plain rule, such as that of an interrupt or of a return probe, is left to the unwinder.
 */
#include <linux/hash.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <asm/unwind.h>

#include "frame_rule.h"
#include "frames.h"

#define RULE_BITS	13
#define PROBES		8
#define MAX_LESSON	128

/* A rule lies in one of the PROBES places from its hash on. None is ever replaced. */
static u64 rules[BIT(RULE_BITS) + PROBES];

/**
 * struct frame - the registers of one frame
 * @ip: the return address that leads into it
 * @sp: its stack pointer
 * @bp: its frame pointer, or whatever else that register holds
 * @rule: the word of the rule for @ip, once it has been looked up. As a union it would not stay
 *	in one of the CPU's registers.
 */
struct frame {
	unsigned long ip;
	const unsigned long *sp, *bp;
	u64 rule;
};

static __always_inline union hist_frame_rule as_rule(u64 word)
{
	return (union hist_frame_rule){ .word = word };
}

/* Returns the word of a rule, or 0 if one can still be added. */
static __always_inline u64 find_rule(unsigned long address)
{
	static const union hist_frame_rule other = { .kind = HIST_FRAME_OTHER };
	const u64 *place = rules + hash_32(address, RULE_BITS);
	u64 word = READ_ONCE(*place);

	for (int i = 1; unlikely(as_rule(word).address != address) && word; i++) {
		if (i == PROBES)
			return other.word;
		word = READ_ONCE(place[i]);
	}
	return word;
}

static void add_rule(union hist_frame_rule rule)
{
	u64 *place = rules + hash_32(rule.address, RULE_BITS);

	for (int i = 0; i < PROBES; i++) {
		union hist_frame_rule found = { .word = cmpxchg64(place + i, 0, rule.word) };

		if (!found.word || found.address == rule.address)
			return;
	}
}

/* An address that the unwinder does not come by, such as that of a trampoline, stays its job. */
static noinline void learn_stack(unsigned long missing)
{
	struct unwind_state frame, caller;

	unwind_start(&caller, current, NULL, NULL);
	for (int i = 0; i < MAX_LESSON; i++) {
		frame = caller;
		if (frame.stack_info.type != STACK_TYPE_TASK || frame.error || frame.regs ||
		    frame.signal || !unwind_get_return_address(&frame))
			break;
		unwind_next_frame(&caller);
		if (!find_rule(frame.ip))
			add_rule(hist_frame_learn(&frame, &caller));
	}
	if ((s32)missing == missing)
		add_rule((union hist_frame_rule){ .address = missing, .kind = HIST_FRAME_OTHER });
}

/* Moves to the caller of @frame. Returns false if that needs another kind of rule. */
static __always_inline bool climb(struct frame *frame, const unsigned long *top)
{
	const union hist_frame_rule rule = as_rule(frame->rule);
	const unsigned long *sp = frame->sp + rule.words;
	size_t pointer_at = rule.pointer_at;

	if (unlikely(rule.kind != HIST_FRAME_FIXED)) {
		if (rule.kind != HIST_FRAME_POINTED || frame->bp < frame->sp || frame->bp > top)
			return false;
		pointer_at = 2;
		sp = frame->bp + pointer_at;
	}
	if (unlikely(sp > top))
		return false;
	if (pointer_at)
		frame->bp = (const unsigned long *)READ_ONCE_NOCHECK(*(sp - pointer_at));
	frame->sp = sp;
	frame->ip = READ_ONCE_NOCHECK(sp[-1]);
	frame->rule = find_rule(frame->ip);
	return true;
}

/* The vsyscall page is in user space, but the unwinder takes it for the kernel's text. */
static __always_inline bool is_outermost(const struct frame *frame)
{
	struct pt_regs *regs = task_pt_regs(current);
	u8 kind = as_rule(frame->rule).kind;

	return kind == HIST_FRAME_LAST ||
	       (kind == HIST_FRAME_ENTRY && frame->sp == (const unsigned long *)regs &&
		user_mode(regs) && regs->ip < TASK_SIZE_MAX);
}

/**
 * hist_frames_read - record the stack that led to an event, if the rules can do that
 * @event: the event
 * @stack: as for hist_unwind()
 * @depth: likewise
 *
 * Context: any, with preemption off. It may call the unwinder.
 * Return: whether it has. If not, it has written only zeroes to @stack.
 */
noinline bool hist_frames_read(const struct hist_event *event, unsigned long *stack,
			       unsigned int depth)
{
	const unsigned long *own = __builtin_frame_address(0);
	const unsigned long *top = task_stack_page(current) + THREAD_SIZE;
	struct frame frame = {
		READ_ONCE_NOCHECK(own[1]), own + 2, (void *)READ_ONCE_NOCHECK(own[0]),
	};
	unsigned long count = 0, anchor = event->anchor;

	if (!object_is_on_stack(own))
		return false;
	frame.rule = find_rule(frame.ip);
	while (frame.ip != anchor) {
		if (!climb(&frame, top))
			goto give_up;
	}
	for (unsigned int skip = event->skip; skip; skip--) {
		if (!climb(&frame, top))
			goto give_up;
	}
	do {
		stack[++count] = frame.ip;
	} while (count < depth && climb(&frame, top));

	/* A rule also proves that the last address is not that of a trampoline. */
	if (count < depth ? is_outermost(&frame) :
			    frame.rule && as_rule(frame.rule).kind != HIST_FRAME_OTHER) {
		stack[0] = count;
		return true;
	}
	memset(stack + 1, 0, count * sizeof(*stack));
give_up:
	if (!frame.rule)
		learn_stack(frame.ip);
	return false;
}

/* A module's text comes, or goes, or its init text goes. */
static int forget_rules(struct notifier_block *block, unsigned long state, void *module)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		WRITE_ONCE(rules[i], 0);
	return NOTIFY_OK;
}

static struct notifier_block module_watcher = { .notifier_call = forget_rules };

int hist_frames_init(void)
{
	return register_module_notifier(&module_watcher);
}

void hist_frames_exit(void)
{
	unregister_module_notifier(&module_watcher);
}

#ifndef MODULE
core_initcall(hist_frames_init);
#endif
