// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer on the naming and the unwinding of frames. A made-up process has the program mapped,
 * and is stopped all over its code, with a stack that is full of addresses in that code.
 */
#include <sys/param.h>
#include <unistd.h>

#include "program.h"
#include "system/frame_rule.h"
#include "system/map_watch.h"
#include "system/mappings.h"
#include "system/unwind.h"
#include "system/user_frames.h"

/* No real process has this pid. */
#define PID		INT32_MAX
#define NOW		2
#define CODE		0x10000000
#define CODE_BYTES	0x10000
#define TRAMPOLINE	0x20000000
#define STACK		0x70000000
#define STACK_WORDS	16

/* Rules are read for so many bytes of code, and stacks start at every so many of those. */
#define MAX_TEXT_BYTES	512
#define STACK_STRIDE	13

static struct mapped_file mapped_now;

/* The mapping never changes, so perf is not needed. */
int map_watch_start(void)
{
	return 0;
}

void map_watch_update(void)
{
}

void map_watch_stop(void)
{
}

/* user_frames.c uses a rule's numbers as indexes. */
static void check_rule(struct binary *binary, uint64_t address)
{
	struct frame_rule rule = frame_rule_at(binary, address);

	if (rule.kind == FRAME_FIXED && (rule.slots < 1 || rule.saved >= rule.slots))
		abort();
	printf("rule in %s: kind %d, slots %d, saved %d\n", binary_function(binary, address) ?: "?",
	       rule.kind, rule.slots, rule.saved);
}

static void climb_walk(const uint64_t *words)
{
	struct walked_stack stack = { PID, NOW, NOW, .nr_frames = STACK_WORDS, .link = words[1] };

	for (int i = 0; i < STACK_WORDS; i++) {
		stack.frames[i] = words[i];
		stack.returns[i] = words[i];
		stack.pointers[i] = i + 1;
	}
	user_frames_write(stdout, &stack);
}

static void unwind_copy(const uint64_t *words, bool is_32_bit)
{
	uint64_t registers[64], before_pc = STACK_COPY_REGISTERS & ((1ULL << STACK_COPY_PC) - 1);
	struct probed_call call = { NOW, STACK + sizeof(*words), words[2] };
	struct stack_copy copy = {
		NOW, PID, PID, COPY_AT_TIMER, is_32_bit, registers, (const char *)words,
		STACK_WORDS * sizeof(*words), &call, 1,
	};
	struct unwound frames;

	for (size_t i = 0; i < countof(registers); i++)
		registers[i] = STACK;
	registers[__builtin_popcountll(before_pc)] = *words;
	frames = unwind(&copy);
	printf("unwound %s\nsources %s\n", frames.names, frames.sources ?: "");
	unwound_free(&frames);
}

static void map_code(void)
{
	mappings_add(PID, NOW - 1, &(struct mapping){ CODE, CODE + CODE_BYTES, 0, &mapped_now });
	mappings_add(PID, NOW - 1, &(struct mapping){ TRAMPOLINE, TRAMPOLINE + getpagesize() });
}

void examine(const struct elf_file *file, struct mapped_file *mapped)
{
	uint64_t size, words[STACK_WORDS];
	GElf_Shdr text;

	if (!mapped_now.inode)
		map_code();
	mapped_now = *mapped;
	print_functions(file->binary);
	if (!elf_section(file->elf, ".text", &text))
		return;
	size = MIN(text.sh_size, MAX_TEXT_BYTES);
	for (uint64_t at = 0; at < size; at++)
		check_rule(file->binary, text.sh_addr + at);
	for (uint64_t at = 0; at < size; at += STACK_STRIDE) {
		for (uint64_t i = 0; i < STACK_WORDS; i++)
			words[i] = CODE + text.sh_offset + (at + i * STACK_STRIDE) % size;
		climb_walk(words);
		words[1] = TRAMPOLINE;
		unwind_copy(words, file->word_size == 4);
	}
	unwind_forget();
}
