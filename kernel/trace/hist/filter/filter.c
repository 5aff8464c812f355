// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles the logic of a filter: "!", "&&", "||" and brackets. It reads the text once, and
 * leads each exit of a test to its target as soon as that is known. It does not recurse, so
 * only the length of the text limits the nesting.
 */
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../base/bounds.h"
#include "comparison.h"
#include "filter.h"

/**
 * struct group - the inside of a pair of brackets, or the whole filter, as far as it is read
 * @holds: the exits at which an alternative before the last "||" holds
 * @fails: the exits at which the alternative after it fails
 * @negated: whether a "!" stands before the brackets
 */
struct group {
	union hist_exit *holds, *fails;
	bool negated;
};

/**
 * struct logic - the state between two comparisons
 * @group: the innermost open group, which is in an array with those around it
 * @onward: the exits that lead to the next comparison
 * @last: the exits of the comparison or the group that has just ended
 */
struct logic {
	struct group *group;
	union hist_exit *onward;
	struct hist_branch last;
};

/* This takes time for each exit of @few. */
static union hist_exit *join(union hist_exit *few, union hist_exit *others)
{
	union hist_exit **end = &few;

	while (*end)
		end = &(*end)->next;
	*end = others;
	return few;
}

static void lead(union hist_exit *exits, const struct hist_test *to)
{
	while (exits) {
		union hist_exit *next = exits->next;

		exits->to = to;
		exits = next;
	}
}

/* Returns how deep the brackets go. Compatibility: the errnos of the refusals. */
static int check_pairs(struct hist_filter_reader *reader)
{
	int depth = 0, deepest = 0;

	for (; *reader->rest; reader->rest++) {
		char byte = *reader->rest;
		const char *close;

		if (byte == '"' || byte == '\'') {
			close = strchr(reader->rest + 1, byte);
			if (!close)
				return hist_filter_fail(reader, -ESRCH, "The quote is not closed");
			reader->rest = close;
		}
		depth += (byte == '(') - (byte == ')');
		if (depth < 0)
			return hist_filter_fail(reader, -EPERM, "This ')' closes no bracket");
		deepest = max(deepest, depth);
	}
	reader->rest = reader->text;
	return depth ? hist_filter_fail(reader, -ENOENT, "The filter lacks a ')'") : deepest;
}

/* Reads the brackets that open before a comparison, and the comparison. */
static int read_operand(struct hist_filter_reader *reader, struct logic *logic)
{
	bool negated = false;
	int err;

	for (;; reader->rest++) {
		reader->rest = skip_spaces(reader->rest);
		if (*reader->rest == '!') {
			negated = !negated;
		} else if (*reader->rest == '(') {
			*++logic->group = (struct group){ .negated = negated };
			negated = false;
		} else {
			break;
		}
	}
	if (!*reader->rest)
		return hist_filter_fail(reader, -EINVAL, "The filter ends too early");
	err = hist_read_comparison(reader, &logic->last);
	if (err)
		return err;
	lead(logic->onward, logic->last.first);
	if (negated)
		swap(logic->last.fails, logic->last.holds);
	return 0;
}

static void close_group(struct logic *logic)
{
	logic->last.holds = join(logic->group->holds, logic->last.holds);
	logic->last.fails = join(logic->group->fails, logic->last.fails);
	if (logic->group->negated)
		swap(logic->last.fails, logic->last.holds);
}

static int read_operator(struct hist_filter_reader *reader, struct logic *logic)
{
	struct group *group = logic->group;

	group->fails = join(logic->last.fails, group->fails);
	if (str_has_prefix(reader->rest, "&&")) {
		logic->onward = logic->last.holds;
	} else if (str_has_prefix(reader->rest, "||")) {
		group->holds = join(logic->last.holds, group->holds);
		logic->onward = group->fails;
		group->fails = NULL;
	} else {
		/* Compatibility: the errno */
		return hist_filter_fail(reader, -EPERM, "The filter needs && or || here");
	}
	reader->rest += strlen("&&");
	return 0;
}

static int read_logic(struct hist_filter_reader *reader, struct hist_filter *filter,
		      struct group *groups)
{
	union hist_exit start = {};
	struct logic logic = { groups, &start };
	int err;

	for (;;) {
		err = read_operand(reader, &logic);
		if (err)
			return err;
		reader->rest = skip_spaces(reader->rest);
		/* A bracket in the name of a function is counted by check_pairs(), but not here. */
		while (*reader->rest == ')' && logic.group > groups) {
			close_group(&logic);
			logic.group--;
			reader->rest = skip_spaces(reader->rest + 1);
		}
		if (!*reader->rest && logic.group == groups)
			break;
		err = read_operator(reader, &logic);
		if (err)
			return err;
	}
	close_group(&logic);
	lead(logic.last.fails, &filter->reject);
	lead(logic.last.holds, &filter->accept);
	filter->first = start.to;
	return 0;
}

static int compile(struct hist_filter_reader *reader, struct hist_filter *filter)
{
	struct group *groups;
	int depth, err;

	if (strlen(reader->text) > HIST_MAX_COMMAND)
		return hist_filter_fail(reader, -EINVAL,
					"A filter has at most " HIST_LIMIT(MAX_COMMAND) " bytes");
	depth = check_pairs(reader);
	if (depth < 0)
		return depth;
	if (!reader->text[strspn(reader->text, "() \t\n")])
		return hist_filter_fail(reader, -EINVAL, "The filter is empty");
	groups = kvzalloc(array_size(depth + 1, sizeof(*groups)), GFP_KERNEL);
	if (!groups)
		return -ENOMEM;
	err = read_logic(reader, filter, groups);
	kvfree(groups);
	return filter->pool.failed ? -ENOMEM : err;
}

/**
 * hist_filter_create - compile a filter
 * @site: the event that it is for
 * @text: the filter, without the "if". It need not outlive the call.
 * @error: gets the cause of a refusal. The caret goes where its command has @text.
 *
 * Context: holds the lock of commands.
 * Return: the filter, or an ERR_PTR() with the errno that the kernel's own filters give.
 */
struct hist_filter *hist_filter_create(struct hist_site *site, const char *text,
				       struct hist_error *error)
{
	struct hist_filter *filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	struct hist_filter_reader reader = { site, text, text, .error = error };
	int err;

	if (!filter)
		return ERR_PTR(-ENOMEM);
	filter->reject.kind = HIST_TEST_REJECT;
	filter->accept.kind = HIST_TEST_ACCEPT;
	reader.pool = &filter->pool;
	err = compile(&reader, filter);
	if (!err)
		return filter;
	if (err == -ENOMEM)
		error->why = NULL;
	hist_filter_free(filter);
	return ERR_PTR(err);
}

/**
 * hist_filter_free - free a filter that no event runs any more
 * @filter: the filter, or NULL
 */
void hist_filter_free(struct hist_filter *filter)
{
	if (!filter)
		return;
	hist_pool_free(&filter->pool);
	kfree(filter);
}
