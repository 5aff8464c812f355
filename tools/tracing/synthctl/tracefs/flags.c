// SPDX-License-Identifier: GPL-2.0
/*
 * Flags and enums by name.
 *
 * An event's print format is cut down to the arguments that spell one field,
 * and libtraceevent prints a record in which only that field is set.
 */
#include <ctype.h>
#include <event-parse.h>

#include "engine/engine.h"
#include "tracefs/flags.h"
#include "util/words.h"

#define PRINT_FMT	"\nprint fmt: "
#define MAX_RECORD	4096

/* An event that does not spell these fields, such as a synthetic one, borrows the names. */
static const struct lender {
	const char *declaration;
	const char *event;
	const char *field;
} lenders[] = {
	{ "gfp_t ", "kmem/kmalloc", "gfp_flags" },
	{ " gfp_flags", "kmem/kmalloc", "gfp_flags" },
	{ " prev_state", "sched/sched_switch", "prev_state" },
};

struct speller {
	struct tep_handle *tep;
	struct tep_event *event;
	struct tep_format_field *field;
};

/**
 * struct formats - where an event's format is, and those of the lenders
 * @read: reads a file
 * @own: the event's folder
 * @events: the folder that has the systems
 */
struct formats {
	char *(*read)(const char *path);
	const char *own;
	const char *events;
};

static char *read_format(const struct formats *formats, const char *folder)
{
	autofree char *path = must_format("%s/format", folder);

	return formats->read(path);
}

/* The length of the C expression at @text, up to its comma. */
static size_t argument_length(const char *text)
{
	const char *c = text;
	char quote = 0;

	for (int depth = 0; *c && (quote || depth || *c != ','); c++) {
		if (quote && *c == '\\' && c[1])
			c++;
		else if (quote ? *c == quote : *c == '"' || *c == '\'')
			quote = quote ? 0 : *c;
		else if (!quote)
			depth += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
	}
	return c - text;
}

static bool reads_only(const char *argument, const char *field)
{
	const char *at = strstr(argument, "REC->");
	bool any = at;

	for (; at; at = strstr(at, "REC->")) {
		at = skip_prefix(at + strlen("REC->"), field);
		if (!at || *at == '_' || isalnum((unsigned char)*at))
			return false;
	}
	return any;
}

/* @format with a print format of the run of arguments that spell @field; or NULL. */
static char *cut_down(const char *format, const char *field)
{
	const char *print = strstr(format, PRINT_FMT), *at, *start = NULL, *end = NULL;
	char conversions[] = "%s%s%s%s";
	size_t nr = 0;

	if (!print)
		return NULL;
	for (at = print + argument_length(print); *at && 2 * nr < strlen(conversions);) {
		size_t length = argument_length(++at);
		autofree char *argument = must(strndup(at, length));
		bool names = strstr(argument, "__print_flags(") ||
			     strstr(argument, "__print_symbolic(") || (nr && strchr(argument, '"'));

		if (names && reads_only(argument, field)) {
			start = start ?: at;
			end = at + length;
			nr++;
		} else if (nr) {
			break;
		}
		at += length;
	}
	if (!nr)
		return NULL;
	return must_format("%.*s" PRINT_FMT "\"%.*s\",%.*s\n", (int)(print - format), format,
			   (int)(2 * nr), conversions, (int)(end - start), start);
}

static bool speller_open(struct speller *speller, const char *format, const char *name)
{
	autofree char *text = format ? cut_down(format, name) : NULL;
	enum tep_endian endian = tep_is_bigendian() ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN;
	struct tep_format_field *field = NULL;

	if (!text)
		return false;
	speller->tep = must(tep_alloc());
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_long_size(speller->tep, sizeof(long));
	tep_set_file_bigendian(speller->tep, endian);
	tep_set_local_bigendian(speller->tep, endian);
	if (!tep_parse_format(speller->tep, &speller->event, text, strlen(text), "any") &&
	    tep_find_common_field(speller->event, "common_type"))
		field = tep_find_field(speller->event, name);
	speller->field = field;
	if (field && field->size > 0 && field->size <= 8 && field->offset >= 2 &&
	    field->offset <= MAX_RECORD - 8)
		return true;
	tep_free(speller->tep);
	return false;
}

/* Is @name declared in @format as @lender's field is? */
static bool borrows(const char *format, const char *name, const struct lender *lender)
{
	autofree char *ending = must_format(" %s;", name);
	const char *end = strstr(format, ending), *start;

	if (!end)
		return false;
	start = memrchr(format, '\n', end - format) ?: format;
	return memmem(start, end + strlen(ending) - start, lender->declaration,
		      strlen(lender->declaration));
}

static bool speller_find(struct speller *speller, const struct formats *formats,
			 const char *format, const char *name)
{
	if (speller_open(speller, format, name))
		return true;
	for (const struct lender *lender = lenders; lender < lenders + countof(lenders); lender++) {
		autofree char *other = must_format("%s/%s", formats->events, lender->event);
		autofree char *text = borrows(format, name, lender) ?
				      read_format(formats, other) : NULL;

		if (speller_open(speller, text, lender->field))
			return true;
	}
	return false;
}

static void label(const struct speller *speller, struct cell *cell)
{
	unsigned char data[MAX_RECORD] = {};
	struct tep_record record = { .data = data, .size = sizeof(data) };
	size_t size = speller->field->size, skip = tep_is_bigendian() ? 8 - size : 0;
	uint16_t type = speller->event->id;
	struct trace_seq text;

	if (cell->type != CELL_NUMBER || cell->text)
		return;
	memcpy(data, &type, sizeof(type));
	memcpy(data + speller->field->offset, (char *)&cell->num.bits + skip, size);
	trace_seq_init(&text);
	tep_print_event(speller->tep, &text, &record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(&text);
	if (*text.buffer)
		cell_set(cell, cell_labelled(cell->num, text.buffer));
	trace_seq_destroy(&text);
}

static void label_field(const struct speller *speller, struct result *result, const char *name)
{
	int key = result_find_key(result, name);

	for (size_t i = 0; i < result->nr_rows; i++) {
		struct row *row = result->rows[i];

		if (key >= 0)
			label(speller, &row->keys[key]);
		for (struct tracked *tracked = row->tracked; tracked; tracked = tracked->next)
			for (size_t k = 0; k < tracked->nr_saved; k++)
				if (!strcmp(tracked->saved[k].name, name))
					label(speller, &tracked->saved[k].cell);
	}
}

static void name_field(struct result *result, const struct formats *formats, const char *format,
		       const char *name)
{
	struct speller speller;

	if (!speller_find(&speller, formats, format, name))
		return;
	label_field(&speller, result, name);
	tep_free(speller.tep);
}

/* Without the event's format the numbers stay. */
static void name_flags(struct result *result, const struct formats *formats)
{
	autofree char *format = read_format(formats, formats->own);
	const struct tracked *tracked = NULL;

	if (!format)
		return;
	for (size_t i = 0; i < result->nr_keys; i++)
		name_field(result, formats, format, result->keys[i].name);
	for (size_t i = 0; i < result->nr_rows && !(tracked && tracked->nr_saved); i++)
		tracked = result->rows[i]->tracked;
	for (; tracked; tracked = tracked->next)
		for (size_t i = 0; i < tracked->nr_saved; i++)
			name_field(result, formats, format, tracked->saved[i].name);
}

/* @folder is an event's, in tracefs or in a copy. */
void result_name_flags_in(struct result *result, const char *folder)
{
	autofree char *events = must_format("%s/../..", folder);

	name_flags(result, &(struct formats){ read_text, folder, events });
}

void result_name_flags(struct result *result, const char *system, const char *event)
{
	autofree char *folder = must_format("events/%s/%s", system, event);

	name_flags(result, &(struct formats){ engine_read, folder, "events" });
}

/**
 * struct search - going through the values of a field that have a name
 * @speller: of the field
 * @wanted: a name, or several flags joined by '|'
 * @flags: the values of those of them that have been seen
 * @visit: gets each value with its name
 * @data: for @visit
 */
struct search {
	struct speller speller;
	struct words wanted;
	uint64_t flags;
	void (*visit)(uint64_t value, const char *name, void *data);
	void *data;
};

static void try_value(struct search *search, uint64_t value)
{
	struct cell cell = cell_number(num_uint(value));

	if (search->speller.field->size < 8 && value >> 8 * search->speller.field->size)
		return;
	label(&search->speller, &cell);
	if (cell.text)
		search->visit(value, cell.text, search->data);
	cell_clear(&cell);
}

static void try_listed(struct search *search, const struct tep_print_arg *argument)
{
	const struct tep_print_flag_sym *entry = NULL;

	if (argument->type == TEP_PRINT_OP) {
		try_listed(search, argument->op.left);
		try_listed(search, argument->op.right);
	} else if (argument->type == TEP_PRINT_FLAGS) {
		entry = argument->flags.flags;
	} else if (argument->type == TEP_PRINT_SYMBOL) {
		entry = argument->symbol.symbols;
	}
	for (; entry; entry = entry->next) {
		uint64_t value = strtoull(entry->value, NULL, 0);

		try_value(search, value);
		if (words_have(&search->wanted, entry->str))
			search->flags |= value;
	}
}

/**
 * flags_visit() - go through the values for which a live event prints a name
 * @system: of the event
 * @event: its name
 * @field: which of its fields
 * @wanted: flags combine in too many ways, so this is the one combination that is tried
 * @visit: gets a value and its name, perhaps more than once
 * @data: for @visit
 */
void flags_visit(const char *system, const char *event, const char *field, const char *wanted,
		 void (*visit)(uint64_t value, const char *name, void *data), void *data)
{
	struct formats formats = { engine_read, textf("events/%s/%s", system, event), "events" };
	struct search search = { .wanted = words_split(wanted, "|"), .visit = visit, .data = data };
	autofree char *format = read_format(&formats, formats.own);

	if (!format || !speller_find(&search.speller, &formats, format, field))
		return;
	/* The names that the format gives by a condition, and not in a list. */
	for (int bit = 0; bit < 64; bit++)
		try_value(&search, 1ULL << bit);
	try_value(&search, 0);
	for (const struct tep_print_arg *argument = search.speller.event->print_fmt.args; argument;
	     argument = argument->next)
		try_listed(&search, argument);
	try_value(&search, search.flags);
	tep_free(search.speller.tep);
}
