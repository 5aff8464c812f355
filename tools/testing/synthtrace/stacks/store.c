// SPDX-License-Identifier: GPL-2.0
/* The store, as a reader of the file hist_stacks sees it. */
#include <json-c/json.h>
#include <setjmp.h>
#include <cmocka.h>

#include "hist/core/env.h"
#include "hist/stacks/store.h"

static const struct hist_instance *const instance = (void *)&instance;
static struct hist_stacks *stacks;

void hist_sync(void)
{
}

static u64 add_kernel(unsigned long first, unsigned int depth)
{
	unsigned long stack[HIST_DEEP_WORDS] = { depth };

	for (unsigned int i = 1; i <= depth; i++)
		stack[i] = first + i;
	return hist_stacks_add(stacks, &(struct hist_stack){ stack });
}

static u64 add_user(u32 pid, u64 image, u64 time)
{
	static const u64 words[] = { 0x1000, 0x2000 };

	return hist_stacks_add(stacks, &(struct hist_stack){ NULL, words, 2, pid, image, time });
}

/* Returns the lines of the file as a list. */
static struct json_object *read_file(void)
{
	struct json_object *lines = json_object_new_array();
	char *text, *rest, *line;
	size_t size;
	struct seq_file m = { open_memstream(&text, &size) };

	hist_stacks_show(&m, instance);
	fclose(m.stream);
	for (rest = text; *(line = strsep(&rest, "\n"));) {
		struct json_object *object = json_tokener_parse(line);

		assert_non_null(object);
		json_object_array_add(lines, object);
	}
	free(text);
	return lines;
}

static struct json_object *drain(void)
{
	assert_int_equal(hist_stacks_command(instance, "drain"), 0);
	return read_file();
}

static u64 number_at(struct json_object *lines, const char *pointer)
{
	struct json_object *found;

	assert_int_equal(json_pointer_get(lines, pointer, &found), 0);
	return json_object_is_type(found, json_type_array) ? json_object_array_length(found) :
							     json_object_get_uint64(found);
}

static size_t count_and_free(struct json_object *lines)
{
	size_t count = json_object_array_length(lines) - 1;

	json_object_put(lines);
	return count;
}

static int start(void **state)
{
	assert_int_equal(hist_stacks_command(instance, "start"), 0);
	stacks = hist_stacks_find(instance);
	return 0;
}

static int stop(void **state)
{
	shim_interrupt = NULL;
	assert_int_equal(hist_stacks_command(instance, "stop"), 0);
	assert_null(hist_stacks_find(instance));
	return 0;
}

static void a_stack_has_one_id_and_is_told_once(void **state)
{
	u64 id = add_kernel(0x1000, 40);
	struct json_object *lines;

	assert_int_equal(add_kernel(0x1000, 40), id);
	assert_int_equal(add_kernel(0x1000, 0), HIST_NO_STACK);
	lines = drain();
	assert_int_equal(number_at(lines, "/1/id"), id);
	assert_int_equal(number_at(lines, "/1/kernel/frames"), 40);
	assert_int_equal(number_at(lines, "/1/kernel/is_cut"), false);
	assert_int_equal(count_and_free(lines), 1);
	assert_int_equal(add_kernel(0x1000, 40), id);
	assert_int_not_equal(add_kernel(0x1000, 39), id);
	assert_int_equal(count_and_free(drain()), 1);
}

static void a_cut_stack_says_so(void **state)
{
	for (unsigned int depth = HIST_DEEP_FRAMES; depth < HIST_DEEP_WORDS; depth++) {
		struct json_object *lines;

		add_kernel(0x1000, depth);
		lines = drain();
		assert_int_equal(number_at(lines, "/1/kernel/frames"), HIST_DEEP_FRAMES);
		assert_int_equal(number_at(lines, "/1/kernel/is_cut"), depth > HIST_DEEP_FRAMES);
		json_object_put(lines);
	}
}

static void a_user_stack_is_told_with_the_times_of_its_use(void **state)
{
	u64 id = add_user(7, 1, 1000000);
	struct json_object *lines;

	assert_int_not_equal(add_user(8, 1, 1000000), id);
	assert_int_not_equal(add_user(7, 2, 1000000), id);
	assert_int_equal(count_and_free(drain()), 3);
	assert_int_equal(count_and_free(drain()), 0);
	assert_int_equal(add_user(7, 1, 5000000), id);
	add_user(7, 1, 6000000);
	lines = drain();
	assert_int_equal(number_at(lines, "/1/user/from"), 5000000);
	assert_in_range(number_at(lines, "/1/user/until"), 6000000, 6100000);
	assert_int_equal(count_and_free(lines), 1);
}

static void a_full_store_counts_what_it_refuses_and_grows(void **state)
{
	const unsigned int many = 4000;
	u64 last = 0, bytes = stacks->table->bytes, refused;
	struct json_object *lines;

	for (unsigned int i = 0; i < many; i++)
		last = add_kernel(i << 12, 100);
	lines = drain();
	refused = number_at(lines, "/0/refused");
	assert_in_range(refused, 1, many - 1);
	assert_true(number_at(lines, "/0/bytes") > bytes);
	assert_int_equal(count_and_free(lines), many - refused);
	assert_int_equal(add_kernel((many - 1) << 12, 100), last);
	lines = drain();
	assert_int_equal(number_at(lines, "/1/id"), last);
	json_object_put(lines);
}

static void a_slow_trickle_does_not_make_it_grow(void **state)
{
	size_t bytes = stacks->table->bytes;

	for (unsigned int i = 0; i < 6000; i++) {
		add_kernel(i << 12, 100);
		if (i % 200 == 199)
			assert_int_equal(count_and_free(drain()), 200);
	}
	assert_int_equal(stacks->table->bytes, bytes);
}

static unsigned int steps_left;
static unsigned long intruder;

static void interrupt(void)
{
	if (!--steps_left)
		add_kernel(intruder, 3);
}

static void an_interrupt_at_any_step_adds_no_second_entry(void **state)
{
	for (unsigned int step = 1; step < 12; step++) {
		intruder = step << 12;
		steps_left = step;
		shim_interrupt = interrupt;
		add_kernel(intruder, 3);
		shim_interrupt = NULL;
		assert_int_equal(count_and_free(drain()), 1);
	}
}

static void commands_are_checked(void **state)
{
	assert_int_equal(hist_stacks_command(instance, "start"), -EBUSY);
	assert_int_equal(hist_stacks_command(instance, "drain now"), -EINVAL);
	assert_ptr_equal(hist_stacks_get(instance), stacks);
	add_kernel(0x1000, 3);
	json_object_put(drain());
	json_object_put(drain());
	hist_stacks_stop(instance);
	assert_int_equal(hist_stacks_command(instance, "drain"), -ENOENT);
	assert_int_equal(count_and_free(read_file()), 1);
	hist_stacks_put(stacks);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_stack_has_one_id_and_is_told_once),
		TEST(a_cut_stack_says_so),
		TEST(a_user_stack_is_told_with_the_times_of_its_use),
		TEST(a_full_store_counts_what_it_refuses_and_grows),
		TEST(a_slow_trickle_does_not_make_it_grow),
		TEST(an_interrupt_at_any_step_adds_no_second_entry),
		TEST(commands_are_checked),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
