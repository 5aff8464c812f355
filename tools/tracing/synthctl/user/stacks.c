// SPDX-License-Identifier: GPL-2.0
/* Stacks, and all else for which the engine needs the kernel's symbols. */
#include <hist/glue/user/user.h>
#include <hist/stacks/stack.h>

#include "system/symbols.h"
#include "user/stacks.h"
#include "util/util.h"

#define CACHE_BITS 8

/* A recorded stack begins with functions whose names start like these. */
static const char *const tracer[] = {
	"trace_event_", "__traceiter_", "event_triggers_", "stacktrace_", "__ftrace_trace_stack",
	"ftrace_syscall_", "kprobe_trace_func", "kprobe_dispatcher", "kprobe_ftrace_handler",
	"kretprobe_trace_func", "kretprobe_dispatcher", "aggr_pre_handler", "opt_pre_handler",
	"optimized_callback", "ftrace_trampoline", "ftrace_regs_call", "ftrace_ops_list_func",
	"arch_ftrace_ops_list_func", "kprobe_insn_page", "kprobe_optinsn_page",
};

/* An interrupt comes in through functions whose names start like these. */
static const char *const entries[] = { "asm_sysvec_", "asm_common_", "el1h_64_irq", "el0t_" };

enum owner { OF_KERNEL, OF_TRACER, OF_ENTRY, OF_NOBODY };

static enum owner look_up_owner(unsigned long address)
{
	const struct symbol *symbol = symbol_at(address);

	if (!symbol || !symbol->is_function)
		return OF_NOBODY;
	for (size_t i = 0; i < countof(tracer); i++)
		if (strstarts(symbol->name, tracer[i]))
			return OF_TRACER;
	for (size_t i = 0; i < countof(entries); i++)
		if (strstarts(symbol->name, entries[i]))
			return OF_ENTRY;
	return OF_KERNEL;
}

/* Only the first few frames are asked about, and those are the same again and again. */
static enum owner owner_of_frame(unsigned long address)
{
	static struct {
		unsigned long address;
		enum owner owner;
	} cache[1 << CACHE_BITS], *entry;

	entry = &cache[hash_32(address, CACHE_BITS)];
	if (entry->address != address) {
		entry->address = address;
		entry->owner = look_up_owner(address);
	}
	return entry->owner;
}

void stacks_start(void)
{
	symbol_at(0);
}

static void copy_from(const struct record *record, unsigned int first, unsigned long *stack,
		      unsigned int depth)
{
	const unsigned long *frames = record->stack;

	stack[0] = min_t(unsigned int, record->depth - first, depth);
	if (stack[0])
		memcpy(stack + 1, frames + first, stack[0] * sizeof(*stack));
}

/* A kprobe's trampoline may have no name, and then follows a frame of the tracer's. */
void stack_of_record(const struct record *record, unsigned long *stack, unsigned int depth)
{
	const unsigned long *frames = record->stack;
	enum owner before = OF_KERNEL;
	unsigned int first = 0;

	for (; first < record->depth; first++) {
		enum owner owner = owner_of_frame(get_unaligned(&frames[first]));

		if (owner != OF_TRACER && (owner != OF_NOBODY || before != OF_TRACER))
			break;
		before = owner;
	}
	copy_from(record, first, stack, depth);
}

bool stack_below_interrupt(const struct record *record, unsigned long *stack)
{
	const unsigned long *frames = record->stack;
	unsigned int first = 0;
	bool has_entered = false;

	for (; first < record->depth; first++) {
		bool is_entry = owner_of_frame(get_unaligned(&frames[first])) == OF_ENTRY;

		if (has_entered && !is_entry)
			break;
		has_entered = is_entry;
	}
	if (has_entered)
		copy_from(record, first, stack, HIST_DEEP_WORDS - 1);
	return has_entered;
}

/* A line is "[<0>] NAME+OFFSET/SIZE", and a module may follow. */
void stack_of_text(char *text, unsigned long *stack)
{
	stack[0] = 0;
	for (char *line; stack[0] < HIST_DEEP_WORDS - 1 && (line = strsep(&text, "\n"));) {
		const struct symbol *symbol;
		unsigned long offset;
		const char *name;

		strsep(&line, " ");
		name = strsep(&line, "+");
		if (!line)
			continue;
		offset = strtoul(line, &line, 16);
		symbol = symbol_named(name, *line ? strtoul(line + 1, NULL, 16) : 0);
		if (symbol)
			stack[++stack[0]] = symbol->address + offset;
	}
}

static int print_symbol(char *buffer, unsigned long address, bool with_offset)
{
	const struct symbol *symbol = symbol_at(address);
	char offset[32] = "";

	if (!symbol)
		return sprintf(buffer, "0x%lx", address);
	if (with_offset)
		sprintf(offset, "+0x%x/0x%x", (u32)(address - symbol->address), symbol->size);
	return scnprintf(buffer, KSYM_SYMBOL_LEN, "%s%s%s%s", symbol->name, offset,
			 symbol->module ? " " : "", symbol->module ?: "");
}

int sprint_symbol(char *buffer, unsigned long address)
{
	return print_symbol(buffer, address, true);
}

int sprint_symbol_no_offset(char *buffer, unsigned long address)
{
	return print_symbol(buffer, address, false);
}

unsigned long hist_symbol_address(const char *name)
{
	const struct symbol *symbol = symbol_named(name, 0);

	return symbol ? symbol->address : 0;
}

bool hist_symbol_range(unsigned long address, unsigned long *start, unsigned long *size)
{
	const struct symbol *symbol = symbol_at(address);

	if (!symbol)
		return false;
	*start = symbol->address;
	*size = symbol->size;
	return true;
}
