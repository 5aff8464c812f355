// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's event filters see only the event's own fields. A test of anything else,
 * such as the task's cgroup, becomes a guard: A == B is unless(A-B).
 */
#include <inttypes.h>

#include "plan/condition.h"
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "system/syscalls.h"
#include "tracefs/event_filter.h"

/* A system call has up to three numbers. A longer product could overflow to zero. */
#define MAX_ALTERNATIVES 3

/**
 * struct choice - a test of whether a field has one of a few values
 * @field: its name
 * @values: those values
 * @nr: how many
 * @negated: the test passes if it has none of them
 */
struct choice {
	const char *field;
	uint64_t values[MAX_ALTERNATIVES];
	size_t nr;
	bool negated;
};

/* Returns false if @test, as filter_resolve() gives it, is of another form. */
static bool read_choice(const char *test, struct choice *choice)
{
	bool negated = skip_prefix(test, "!(") && strchr(test, ')') == strchr(test, '\0') - 1;
	struct words tests = words_split(test + negated, "()|");

	*choice = (struct choice){ .nr = tests.nr, .negated = negated };
	if (tests.nr == 1 && *skip_blanks(test) != '!' && strstr(test, "!="))
		choice->negated = true;
	else if (tests.nr > MAX_ALTERNATIVES || strchr(test + negated, '!'))
		return false;
	for (size_t i = 0; i < tests.nr; i++) {
		struct words parts = words_split(tests.at[i], " =!");

		if (parts.nr != 2 || !is_name(parts.at[0]) ||
		    strcmp(parts.at[0], choice->field ?: parts.at[0]) ||
		    !parse_unsigned(parts.at[1], UINT64_MAX, &choice->values[i]))
			return false;
		choice->field = parts.at[0];
	}
	return choice->field;
}

static void add_guard(struct event *event, const struct scope *scope, const struct choice *choice)
{
	const char *value = source_find(scope, choice->field).slot;
	struct words factors = {};

	for (size_t i = 0; i < choice->nr; i++)
		words_add(&factors, textf("(%s-%" PRIu64 ")", value, choice->values[i]));
	words_add(&event->guards,
		  textf("%s(%s)", choice->negated ? "only" : "unless", words_join(&factors, "*")));
}

static bool tests_the_task(const struct event *event, const char *test)
{
	struct words fields = filter_fields(test);
	struct words of_task = words_split("pid tgid cgroup common_tgid common_cgroup", " ");

	for (size_t i = 0; i < fields.nr; i++)
		if (words_have(&of_task, fields.at[i]) && !event_own_field(event, fields.at[i]))
			return true;
	return false;
}

/* The event has only the number of a call, and not whether that is from the 32-bit table. */
static bool names_a_call(const struct event *event, const struct choice *choice)
{
	return !strcmp(event_title(event), "raw_syscalls:sys_enter") &&
	       !strcmp(choice->field, "id") && choice->values[choice->nr - 1] >= SYSCALL_COMPAT;
}

/* A guard forgets the start that it turns away, so a filter keeps most other calls from it. */
static const char *possible_calls(const char *test, const struct choice *choice)
{
	for (size_t i = 0; i < choice->nr; i++)
		test = textf("%s || id == %u", test, (uint32_t)choice->values[i]);
	return choice->negated ? NULL : test;
}

/* Returns the part of @condition that is a filter, or NULL. The rest goes to @event's guards. */
const char *condition_apply(struct event *event, const char *condition)
{
	struct scope scope = { event_title(event), .end = event };
	struct words typed = filter_conditions(condition);
	const char *filter = NULL;

	for (size_t i = 0; i < typed.nr; i++) {
		const char *test = filter_resolve(&scope, typed.at[i]);
		struct choice choice;
		bool is_choice = read_choice(test, &choice);

		if (tests_the_task(event, test)) {
			if (!is_choice)
				die("'if' cannot test %s; --filter can", typed.at[i]);
			add_guard(event, &scope, &choice);
			event->guarded = filter_and(event->guarded, test);
			test = NULL;
		} else if (is_choice && names_a_call(event, &choice)) {
			add_guard(event, &scope, &choice);
			test = possible_calls(test, &choice);
		}
		filter = filter_and(filter, test);
	}
	return filter;
}
