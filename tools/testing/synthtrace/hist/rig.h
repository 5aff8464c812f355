/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests share. They see the engine as a user does: by commands, events and JSON. */
#ifndef RIG_H
#define RIG_H

#include <setjmp.h>
#include <cmocka.h>
#include <json-c/json.h>

#include "world/world.h"

__printf(2, 3) void command(struct hist_site *site, const char *format, ...);
void refuse(struct hist_site *site, const char *line, int code, const char *why);

/* These keep the JSON of the event's first histogram, for the next three to find pointers in. */
void look(struct hist_site *site);
void drain(struct hist_site *site);
void look_at_starts(struct hist_site *site);
__printf(1, 2) struct json_object *member(const char *pointer, ...);
u64 number_in(struct json_object *number);

#define number(...)	number_in(member(__VA_ARGS__))
#define string(...)	json_object_get_string(member(__VA_ARGS__))

/* Returns the row at an index; the row of :other, or NULL, for the index after the last. */
struct json_object *row_or_other(size_t index);
struct json_object *inside(struct json_object *object, const char *pointer);
u64 events_in(struct json_object *distribution);

void assert_prints(struct hist_site *site, const char *piece);

static inline u64 random_below(u64 limit)
{
	return get_random_u64() % limit;
}

/* Each number of digits is as likely as any other. */
static inline u64 random_magnitude(void)
{
	u64 bits = get_random_u64();

	return bits >> random_below(64);
}

/* The length of a test of concurrency */
static inline u64 rounds(void)
{
	return strtoull(getenv("ROUNDS") ?: "20000", NULL, 0);
}

int rig_setup(void **state);
int rig_teardown(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, rig_setup, rig_teardown)

#define RUN_TESTS(...)							\
int main(void)								\
{									\
	const struct CMUnitTest tests[] = { __VA_ARGS__ };		\
									\
	cmocka_set_message_output(CM_OUTPUT_TAP);			\
	exit(cmocka_run_group_tests(tests, NULL, NULL));		\
}

#endif /* RIG_H */
