// SPDX-License-Identifier: GPL-2.0
/* The handlers of a callee's probe. They run in any context, with preemption off. */
#include <linux/ftrace.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "../../../synth/record.h"
#include "callees.h"
#include "opaque.h"
#include "scratch.h"

/* A string is copied in aligned words, and may begin in the last byte of the first. */
#define STRING_WORDS (HIST_MAX_STRING / sizeof(u64) + 1)

static noinline u64 peek_anywhere(unsigned long address, size_t size)
{
	u64 word = 0;

	return copy_from_kernel_nofault(&word, (void *)address, size) ? 0 : word;
}

/*
 * Returns a word that begins with the @size bytes at @address, or 0 if they cannot be read. Most
 * objects lie in the linear mapping, where an address needs no further check. Page faults are off.
 */
static __always_inline u64 peek(unsigned long address, size_t size)
{
	u64 word;

	if (likely(address >= PAGE_OFFSET && address < (unsigned long)high_memory)) {
		__get_kernel_nofault(&word, address, u64, failed);
		return word;
	}
failed:
	return peek_anywhere(address, size);
}

/* Returns where in @to the copy begins. */
static char *copy_string(u64 *to, unsigned long address)
{
	const u64 ones = U64_MAX / U8_MAX;
	size_t skew = address % sizeof(u64);
	u64 before = BIT_ULL(skew * BITS_PER_BYTE) - 1;
	char *string = (char *)to + skew;

	for (size_t i = 0; i < STRING_WORDS; i++, before = 0) {
		u64 bytes;

		to[i] = peek(address - skew + i * sizeof(u64), sizeof(u64));
		bytes = le64_to_cpu((__force __le64)to[i]) | before;
		if ((bytes - ones) & ~bytes & ones << 7)
			break;
	}
	string[HIST_MAX_STRING - 1] = '\0';
	return string;
}

static __always_inline u64 origin_of(const struct hist_callee_value *value, struct pt_regs *regs,
				     u64 call, int moment)
{
	if (value->origin == HIST_CALLEE_CALL)
		return call;
	if (value->origin == HIST_CALLEE_CONSTANT)
		return value->number;
	if (moment == HIST_AT_RETURN)
		return regs_return_value(regs);
	/* The bound tells the compiler that no argument is on the stack. */
	return regs_get_kernel_argument(regs, min_t(u8, value->number, HIST_MAX_CALLEE_ARGS - 1));
}

/* Fills in a value that has loads. Returns false if there is no scratch space for a string. */
static noinline bool load(const struct hist_callee_value *value,
			  const struct synth_def_field *field, unsigned long address, void *draft)
{
	const s32 *offset = value->offsets, *last = offset + value->nr_loads - 1;
	u64 *room = hist_scratch_top(), word;
	bool fits = true;

	pagefault_disable();
	for (; offset < last; offset++)
		address = peek(address + *offset, sizeof(address));
	address += *last;
	if (value->size) {
		word = peek(address, value->size);
		if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
			word >>= 64 - value->size * BITS_PER_BYTE;
		*(u64 *)(draft + field->offset) =
			synth_number_slot(field, hist_callee_cut(value, word));
	} else if (hist_scratch_take(room, STRING_WORDS * sizeof(u64))) {
		*(u32 *)(draft + field->offset) =
			HIST_MAX_STRING << 16 | (copy_string(room, address) - (char *)draft);
	} else {
		fits = false;
	}
	pagefault_enable();
	return fits;
}

static __always_inline bool fill(void *draft, const struct hist_callee *callee,
				 struct pt_regs *regs, u64 call, int moment)
{
	const struct hist_callee_value *value = callee->line.events[moment].values;
	const struct synth_def *def = callee->synths[moment];
	const struct synth_def_field *field = def->fields, *end = field + def->nr_fields;

	if (!hist_scratch_take(draft, def->fixed_size))
		return false;
	do {
		u64 word = origin_of(value, regs, call, moment);

		if (!value->nr_loads)
			*(u64 *)(draft + field->offset) =
				synth_number_slot(field, hist_callee_cut(value, word));
		else if (!load(value, field, word, draft))
			return false;
	} while (value++, ++field < end);
	hist_callee_begin_record(draft);
	return true;
}

static __always_inline void emit(struct hist_callee *callee, struct pt_regs *regs, u64 call,
				 int moment, unsigned long anchor, u8 skip)
{
	struct hist_event event __uninitialized;
	void *draft = hist_scratch_top();

	hist_event_begin(&event, draft, anchor, skip);
	if (unlikely(!fill(draft, callee, regs, call, moment) ||
		     !hist_emit(&event, callee->synths[moment], draft)))
		atomic64_inc(&callee->lost);
	hist_scratch_return(draft);
}

/*
 * No two calls in progress have the same id: those of one task, with its interrupts, differ in
 * how many others enclose them. Yet a task's ids come again, so that its starts keep their slots
 * in a pairing store. The time keeps a later task at the same address from having them too.
 */
static __always_inline u64 new_call_id(void)
{
#ifdef CONFIG_KRETPROBE_ON_RETHOOK
	const struct llist_node *outer = current->rethooks.first;
#else
	const struct llist_node *outer = current->kretprobe_instances.first;
#endif
	u64 id = hist_opaque(current) ^ rol64(current->start_time, 16);

	for (; outer; outer = outer->next)
		id++;
	return id;
}

#ifdef MODULE

/* A module cannot unwind from registers, so it looks for the function among the frames. */
static __always_inline void emit_entry(struct hist_callee *callee, struct pt_regs *regs, u64 call)
{
	unsigned long frame = instruction_pointer(regs);

#ifdef CONFIG_KPROBES_ON_FTRACE
	if (kprobe_ftrace(&callee->probe.kp))
		frame = (unsigned long)callee->probe.kp.addr + MCOUNT_INSN_SIZE;
#endif
	emit(callee, regs, call, HIST_AT_ENTRY, frame, 0);
}

#else

/*
 * No unwinder gets through the trampoline of an optimized probe, so a stack is taken from the
 * registers. These may already point past the breakpoint, where the frame has another size.
 */
static __always_inline void emit_entry(struct hist_callee *callee, struct pt_regs *regs, u64 call)
{
	unsigned long resume = instruction_pointer(regs);

	instruction_pointer_set(regs, (unsigned long)callee->probe.kp.addr);
	emit(callee, regs, call, HIST_AT_ENTRY, (unsigned long)regs, HIST_SKIP_TO_REGS);
	instruction_pointer_set(regs, resume);
}

#endif /* MODULE */

int hist_callee_entered(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct kretprobe *probe = get_kretprobe(call);
	u64 id;

	/* There is none while it is being removed. */
	if (unlikely(!probe) ||
	    hist_callee_ignores_task(container_of(probe, struct hist_callee, probe)))
		return 1;
	id = new_call_id();
	memcpy(call->data, &id, sizeof(id));
	emit_entry(container_of(probe, struct hist_callee, probe), regs, id);
	return 0;
}

int hist_callee_returned(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct kretprobe *probe = get_kretprobe(call);
	u64 id;

	memcpy(&id, call->data, sizeof(id));
	if (likely(probe))
		emit(container_of(probe, struct hist_callee, probe), regs, id, HIST_AT_RETURN,
		     instruction_pointer(regs), 0);
	return 0;
}
