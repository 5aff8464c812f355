// SPDX-License-Identifier: GPL-2.0
/* The walk of a user stack, on stacks that are laid out here and on random ones. */
#include <setjmp.h>
#include <cmocka.h>

#include "hist/stacks/user_walk.h"

#define BASE		0x7ffc00000000ULL
#define CODE		0x550000000000ULL
#define CODE_BYTES	0x100000
#define AT(slot)	(BASE + (slot) * sizeof(u64))

static u64 memory[2048];
static struct hist_user_walk walk;

static bool read_memory(struct hist_user_walk *unused, u64 address, void *to, size_t size)
{
	if (address - BASE > sizeof(memory) - size)
		return false;
	memcpy(to, (char *)memory + (address - BASE), size);
	return true;
}

static bool is_code(struct hist_user_walk *unused, u64 address)
{
	return address - CODE < CODE_BYTES;
}

static void walk_from(u64 sp, u64 fp, bool keeps_top)
{
	walk = (struct hist_user_walk){
		read_memory, is_code, CODE, sp, fp, .mask = U64_MAX, .keeps_top = keeps_top,
	};
	hist_walk_user_stack(&walk);
}

/* Lays out @count records from @slot on, which return to CODE + 1, CODE + 2 and so on. */
static void lay_chain(unsigned int slot, unsigned int count)
{
	memset(memory, 0, sizeof(memory));
	for (unsigned int i = 1; i <= count; i++, slot += 4) {
		memory[slot] = i < count ? AT(slot + 4) : 1;
		memory[slot + 1] = CODE + i;
	}
}

static unsigned int count_kind(enum hist_word_kind kind)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < walk.nr; i++)
		count += hist_word_kind(walk.words[i]) == kind;
	return count;
}

/* Returns the return address of the record to which @slot points, or 0. */
static u64 reached_from(int slot)
{
	for (unsigned int i = 0; i < walk.nr; i++)
		if (hist_word_kind(walk.words[i]) == HIST_WORD_POINTER &&
		    hist_pointer_slot(walk.words[i]) == slot)
			return walk.words[1 + hist_pointer_record(walk.words[i])];
	return 0;
}

static void a_chain_is_whole_or_says_that_it_is_cut(void **state)
{
	for (unsigned int records = 0; records < 2 * HIST_DEEP_FRAMES; records++) {
		unsigned long stack[1 + HIST_MAX_USER_DEPTH] = {};

		lay_chain(8, records);
		walk_from(AT(0), AT(8), false);
		assert_int_equal(count_kind(HIST_WORD_FRAME), min(1 + records, HIST_DEEP_FRAMES));
		assert_int_equal(count_kind(HIST_WORD_CUT), 1 + records > HIST_DEEP_FRAMES);
		hist_user_frames(walk.words, walk.nr, stack);
		assert_int_equal(stack[0], min(1 + records, HIST_MAX_USER_DEPTH));
		assert_int_equal(stack[stack[0]],
				 records < HIST_MAX_USER_DEPTH ? CODE + records : HIST_CUT_FRAME);
	}
}

static void data_on_the_stack_does_not_change_the_walk(void **state)
{
	u64 first[ARRAY_SIZE(walk.words)];
	unsigned int nr;

	lay_chain(16, 5);
	memory[3] = CODE + 100;
	walk_from(AT(0), AT(16), true);
	assert_int_equal(count_kind(HIST_WORD_RETURN), 1);
	assert_int_equal(reached_from(-1), CODE + 1);
	nr = walk.nr;
	memcpy(first, walk.words, sizeof(first));
	memory[0] = 123456789;
	memory[5] = AT(7);
	memory[18] = CODE + 200;
	walk_from(AT(0), AT(16), true);
	assert_int_equal(walk.nr, nr);
	assert_memory_equal(walk.words, first, nr * sizeof(u64));
}

/* Slot 10 has the saved frame pointer, and slot 12 the return address into its function. */
static void a_saved_pointer_is_found_among_stale_ones(void **state)
{
	for (unsigned int records = 1; records < 20; records++) {
		for (unsigned int stale = 11; stale < 40; stale++) {
			lay_chain(20, records);
			memory[10] = AT(20);
			memory[12] = CODE + 100;
			memory[2] = AT(stale);
			memory[3] = CODE + 200;
			walk_from(AT(0), 42, true);
			assert_int_equal(reached_from(10), CODE + 1);
			assert_int_equal(reached_from(-1), 0);
		}
	}
}

static u64 random_word(void)
{
	static const u64 bases[] = { 0, BASE, BASE, CODE, U64_MAX - sizeof(memory) };
	u64 offset = random() % (random() % 2 ? sizeof(memory) : sizeof(walk.top));

	if (random() % 8)
		offset = round_down(offset, 8);
	return bases[random() % ARRAY_SIZE(bases)] + offset;
}

static void any_memory_gives_a_walk_that_fits(void **state)
{
	for (int seed = 0; seed < 3000; seed++) {
		srandom(seed);
		lay_chain(random() % 200, random() % 300);
		for (int changes = random() % 400; changes--;)
			memory[random() % 300] = random_word();
		walk_from(seed % 2 ? AT(0) : random_word(), random_word(), true);
		assert_in_range(walk.nr, 1, ARRAY_SIZE(walk.words));
		for (unsigned int i = 0; i < walk.nr; i++)
			if (hist_word_kind(walk.words[i]) == HIST_WORD_POINTER)
				assert_true(1 + hist_pointer_record(walk.words[i]) <
					    count_kind(HIST_WORD_FRAME));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_chain_is_whole_or_says_that_it_is_cut),
		cmocka_unit_test(data_on_the_stack_does_not_change_the_walk),
		cmocka_unit_test(a_saved_pointer_is_found_among_stale_ones),
		cmocka_unit_test(any_memory_gives_a_walk_that_fits),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
