// SPDX-License-Identifier: GPL-2.0
/* Rewrites one comparison at a time. What it does not understand is left to the kernel. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "engine/engine.h"
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/measure.h"
#include "system/returns.h"
#include "tracefs/event_filter.h"
#include "tracefs/flags.h"
#include "util/error.h"
#include "util/quantity.h"

/**
 * struct comparison - FIELD OPERATOR VALUE
 * @field: as typed
 * @operator: such as "=="
 * @value: without its quotes
 * @is_quoted: it had them
 * @widest: the greatest number that @field can hold
 * @matches: for a name, the numbers that have it
 * @nr_matches: how many
 * @others: the names that it is not
 */
struct comparison {
	const char *field;
	const char *operator;
	const char *value;
	bool is_quoted;
	uint64_t widest;
	uint64_t *matches;
	size_t nr_matches;
	struct words others;
};

static void consider(uint64_t id, const char *name, void *data)
{
	struct comparison *c = data;

	/* The kernel would cut it down to some other number. */
	if (id > c->widest)
		return;
	if (*c->operator == '~' ? fnmatch(c->value, name, 0) : strcmp(c->value, name)) {
		words_add(&c->others, textf("%s", name));
		return;
	}
	c->matches = must_grow(c->matches, c->nr_matches, sizeof(id));
	c->matches[c->nr_matches++] = id;
}

static int ascending(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

/* A pattern can have many matches, and a command must fit a page. So this saves space. */
static const char *any_match(struct comparison *c)
{
	const uint64_t *ids = until_exit(c->matches);
	struct words tests = {};

	qsort(c->matches, c->nr_matches, sizeof(*ids), ascending);
	for (size_t first = 0, last = 0; first < c->nr_matches; first = ++last) {
		while (last + 1 < c->nr_matches && ids[last + 1] - ids[last] <= 1)
			last++;
		words_add(&tests, ids[first] == ids[last] ?
			  textf("%s==%" PRIu64, c->field, ids[first]) :
			  textf("(%1$s>=%2$" PRIu64 "&&%1$s<=%3$" PRIu64 ")", c->field,
				ids[first], ids[last]));
	}
	return words_join(&tests, "||");
}

/*
 * The engine can tell whether an address, such as that of a call, lies within a function. The
 * module cannot look up a name, so it is given only if the kernel hides its addresses.
 */
static const char *within_function(const struct comparison *c)
{
	struct comparison symbol = { c->field, "==", c->value, .widest = UINT64_MAX };
	struct words tests = {};

	names_visit(NAME_SYMBOL, consider, &symbol);
	for (size_t i = 0; i < symbol.nr_matches; i++) {
		uint64_t address = symbol.matches[i];

		words_add(&tests, textf("%s.function == %s", c->field,
					address ? textf("0x%" PRIx64, address) : c->value));
	}
	free(symbol.matches);
	return tests.nr ? words_join(&tests, " || ") : NULL;
}

static const char *by_name(const struct scope *scope, const struct column_source *source,
			   struct comparison *c)
{
	const struct event *event = scope->start && source->side == AT_START ? scope->start :
									     scope->end;
	bool negated = !strcmp(c->operator, "!=");
	const char *any = NULL;

	if (!negated && strcmp(c->operator, "==") && strcmp(c->operator, "~"))
		misuse("%s %s takes a number, and '%s' is none", c->field, c->operator, c->value);
	/* A pattern would miss the groups that are made later. */
	if (source->naming == NAME_CGROUP && *c->operator == '~')
		misuse("a cgroup cannot be matched with ~; -G chooses a group and all below it");
	c->widest = source->field.size < sizeof(uint64_t) ? UINT32_MAX : UINT64_MAX;
	for (const struct label *label = source->labels; label && label->name; label++)
		consider(label->value, label->name, c);
	if (source->naming)
		names_visit(source->naming, consider, c);
	else if (!source->formula && !source->labels)
		flags_visit(event->system, event->name, source->field_name, c->value, consider, c);
	if (c->nr_matches)
		any = any_match(c);
	else if (!source->naming && !source->labels && source->field.size == sizeof(long) &&
		 is_name(c->value))
		any = within_function(c);
	if (!any)
		die("no value of %s is called '%s'%s", c->field, c->value,
		    words_nearest(&c->others, c->value));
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

/* A device may be given as MAJOR:MINOR, or by the number that events have for it. */
static bool parse_device(const char *text, uint64_t *dev)
{
	struct words parts = words_split(text, ":");
	uint64_t minor;

	*dev = strtoull(text, NULL, 0);
	if (parts.nr != 2)
		return is_integer(text);
	if (!parse_unsigned(parts.at[0], UINT32_MAX >> MINOR_BITS, dev) ||
	    !parse_unsigned(parts.at[1], (1U << MINOR_BITS) - 1, &minor))
		return false;
	*dev = *dev << MINOR_BITS | minor;
	return true;
}

/* The field disk of our events for block I/O has a name, and their field dev the number. */
static const char *as_disk(const struct comparison *c)
{
	uint64_t dev;

	if (parse_device(c->value, &dev))
		return textf("dev %s %" PRIu64, c->operator, dev);
	if (engine->is_recorded && *c->operator != '~')
		die("a recording has no names of disks: give '%s' as MAJOR:MINOR", c->value);
	if (*c->operator != '~' && access(textf("/sys/block/%s", c->value), F_OK))
		die("there is no disk '%s' in /sys/block", c->value);
	return as_string(c);
}

/* The kernel's code writes -ENOENT, and the table ENOENT. */
static const char *as_error(const struct comparison *c)
{
	int error = error_called(c->value + (*c->value == '-'));

	if (!error)
		die("there is no error '%s'; %s takes a number, or a name such as ENOENT", c->value,
		    c->field);
	return textf("%s %s %d", c->field, c->operator, error);
}

/* The comparison in the kernel's terms; NULL if it is in those already. */
static const char *resolve(const struct scope *scope, struct comparison *c)
{
	bool is_number = !c->is_quoted && is_integer(c->value);
	struct column_source source;
	uint64_t dev;

	if (!strcmp(c->field, "COMM"))
		return as_string(c);
	if (!strcmp(c->field, "CPU") || skip_prefix(c->value, "CPUS{"))
		return NULL;
	if (scope->start && !strcmp(c->field, LATENCY) && !event_field(scope->start, LATENCY))
		return is_number ? NULL : as_time(c);
	source = source_find_tested(scope, c->field);
	if (!strcmp(source.field_name, "disk") &&
	    !strcmp((scope->start ?: scope->end)->system, "synthtrace"))
		return as_disk(c);
	if (source.naming == NAME_DEVICE && parse_device(c->value, &dev))
		return textf("%s %s %" PRIu64, c->field, c->operator, dev);
	if (source.field.kind == FIELD_STRING)
		return as_string(c);
	/* The kernel takes a pointer to characters for a string. */
	if (is_number || source.field.kind != FIELD_NUMBER ||
	    (source.field.type && strstr(source.field.type, "char *")))
		return NULL;
	if (source.flags & COLUMN_NS)
		return as_time(c);
	if (source.naming == NAME_RETURN && c->value[*c->value == '-'] == 'E')
		return as_error(c);
	/* The event's format may have names of its own. */
	if (source.naming == NAME_RETURN || source.naming == NAME_ADDRESS)
		source.naming = NAME_NONE;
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
