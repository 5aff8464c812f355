// SPDX-License-Identifier: GPL-2.0
/* Rewrites one comparison at a time. What it does not understand is left to the kernel. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/measure.h"
#include "tracefs/event_filter.h"
#include "tracefs/flags.h"
#include "util/error.h"
#include "util/quantity.h"

/* A longer list would not fit the kernel's limit on a command. */
#define MAX_MATCHES 100

/**
 * struct comparison - FIELD OPERATOR VALUE
 * @field: as typed
 * @operator: such as "=="
 * @value: without its quotes
 * @is_quoted: it had them
 * @widest: the greatest number that @field can hold
 * @matches: for a name, a test of @field for each number that has it
 * @others: the names that it is not
 */
struct comparison {
	const char *field;
	const char *operator;
	const char *value;
	bool is_quoted;
	uint64_t widest;
	struct words matches;
	struct words others;
};

static void consider(uint64_t id, const char *name, void *data)
{
	struct comparison *c = data;
	const char *test;

	/* The kernel would cut it down to some other number. */
	if (id > c->widest)
		return;
	if (*c->operator == '~' ? fnmatch(c->value, name, 0) : strcmp(c->value, name)) {
		words_add(&c->others, textf("%s", name));
		return;
	}
	test = textf("%s == %" PRIu64, c->field, id);
	if (!words_have(&c->matches, test))
		words_add(&c->matches, test);
	if (c->matches.nr > MAX_MATCHES)
		misuse("'%s' matches more than %d names of %s", c->value, MAX_MATCHES, c->field);
}

/* The kernel can tell whether an address, such as that of a call, lies within a function. */
static bool within_function(struct comparison *c)
{
	struct comparison symbol = { c->field, "==", c->value, .widest = UINT64_MAX };

	names_visit(NAME_SYMBOL, consider, &symbol);
	if (symbol.matches.nr)
		words_add(&c->matches, textf("%s.function == %s", c->field, c->value));
	return symbol.matches.nr;
}

static const char *by_name(const struct scope *scope, const struct column_source *source,
			   struct comparison *c)
{
	const struct event *event = scope->start && source->side == AT_START ? scope->start :
									     scope->end;
	bool negated = !strcmp(c->operator, "!=");
	const char *any;

	if (!negated && strcmp(c->operator, "==") && strcmp(c->operator, "~"))
		misuse("%s %s takes a number, and '%s' is none", c->field, c->operator, c->value);
	/* A pattern would miss the groups that are made later. */
	if (source->naming == NAME_CGROUP && *c->operator == '~')
		misuse("a cgroup cannot be matched with ~; -G chooses a group and all below it");
	c->widest = source->field.size < sizeof(uint64_t) ? UINT32_MAX : UINT64_MAX;
	if (source->naming)
		names_visit(source->naming, consider, c);
	else if (!source->formula)
		flags_visit(event->system, event->name, source->field_name, c->value, consider, c);
	if (!c->matches.nr && (source->naming || source->field.size != sizeof(long) ||
			       !is_name(c->value) || !within_function(c)))
		die("no value of %s is called '%s'%s", c->field, c->value,
		    words_nearest(&c->others, c->value));
	any = words_join(&c->matches, " || ");
	return textf(negated ? "!(%s)" : "(%s)", any);
}

static const char *as_time(const struct comparison *c)
{
	uint64_t ns;

	if (time_parse(c->value, "ns", &ns))
		misuse("%s: %s", c->field, last_error());
	return textf("%s %s %" PRIu64, c->field, c->operator, ns);
}

static bool is_integer(const char *text)
{
	char *end;

	return (strtoull(text, &end, 0) || end > text) && !*end;
}

static const char *as_string(const struct comparison *c)
{
	return c->is_quoted ? NULL : textf("%s %s \"%s\"", c->field, c->operator, c->value);
}

/* The comparison in the kernel's terms; NULL if it is in those already. */
static const char *resolve(const struct scope *scope, struct comparison *c)
{
	bool is_number = !c->is_quoted && is_integer(c->value);
	struct column_source source;

	if (!strcmp(c->field, "COMM"))
		return as_string(c);
	if (!strcmp(c->field, "CPU") || skip_prefix(c->value, "CPUS{"))
		return NULL;
	if (scope->start && !strcmp(c->field, LATENCY) && !event_field(scope->start, LATENCY))
		return is_number ? NULL : as_time(c);
	source = source_find_tested(scope, c->field);
	if (source.field.kind == FIELD_STRING || source.naming == NAME_TASK_COMM)
		return as_string(c);
	/* The kernel takes a pointer to characters for a string. */
	if (is_number || source.field.kind != FIELD_NUMBER || source_is_looked_up(&source) ||
	    (source.field.type && strstr(source.field.type, "char *")))
		return NULL;
	if (source.flags & COLUMN_NS)
		return as_time(c);
	return isdigit((unsigned char)*c->value) && !source.naming && !c->is_quoted ?
		NULL : by_name(scope, &source, c);
}

static const char *resolve_comparison(const char *text, const void *scope)
{
	size_t length = strcspn(text, " .=!<>&~");
	const char *operator = skip_blanks(text + length);
	size_t signs = strspn(operator, "=!<>&~");
	char *value = textf("%s", skip_blanks(operator + signs));
	struct comparison c = {
		textf("%.*s", (int)length, text), textf("%.*s", (int)signs, operator),
	};

	trim_end(value);
	if (!signs || !*value || !is_name(c.field))
		return text;
	c.is_quoted = *value == '"' || *value == '\'';
	if (c.is_quoted && strchr(value + 1, *value)[1])
		return text;
	c.value = c.is_quoted ? textf("%.*s", (int)strlen(value) - 2, value + 1) : value;
	return resolve(scope, &c) ?: text;
}

/**
 * filter_resolve() - turn the names and times in a filter into numbers
 * @scope: where its fields are looked up
 * @filter: as typed; may be NULL
 *
 * Ends the program if a field or a name does not exist.
 *
 * Return: the same filter in the kernel's terms. The fields keep their names.
 */
const char *filter_resolve(const struct scope *scope, const char *filter)
{
	return filter_rewrite(filter, resolve_comparison, scope);
}
