// SPDX-License-Identifier: GPL-2.0
/*
 * The text of a hist file, ours or stock's, as people save it.
 *
 * The text is cut into records. Each starts on a line that begins with one of
 * the words in records[], and takes in the lines that do not: a stack's frames,
 * the rest of a string with a newline in it, or a shell's prompt.
 */
#include <inttypes.h>

#include "read/parse.h"
#include "util/error.h"
#include "util/util.h"

/* Where in a histogram the reader is. */
enum place {
	OUTSIDE		= 1 << 0,
	AFTER_TITLE	= 1 << 1,
	IN_ROWS		= 1 << 2,
	AFTER_TOTALS	= 1 << 3,
	AFTER_HITS	= 1 << 4,
	AFTER_ENTRIES	= 1 << 5,
};

struct reader {
	struct document *doc;
	struct result *result;
	struct layout layout;
	enum place place;
	bool unterminated;	/* the record ends the text, and has no newline */
};

static char *first_line(char *text)
{
	text[strcspn(text, "\n")] = '\0';
	trim_end(text);
	return skip_blanks(text);
}

static bool cut_suffix(char *text, const char *suffix)
{
	size_t length = strlen(text), cut = strlen(suffix);

	if (length < cut || strcmp(text + length - cut, suffix))
		return false;
	text[length - cut] = '\0';
	trim_end(text);
	return true;
}

/* Nothing may hide among the rows, where it would be lost without a word. */
static int only_comments(const char *text)
{
	while (*(text = skip_blanks(strchrnul(text, '\n'))))
		if (*text != '#')
			return fail("unexpected '%.*s' below this line",
				    (int)strcspn(text, "\r\n"), text);
	return 0;
}

static int read_trigger(struct reader *reader, char *text)
{
	struct result *result = result_new(RESULT_HIST, NULL);

	document_add(reader->doc, result);
	reader->result = result;
	if (only_comments(text))
		return -1;
	result->trigger = must_copy(first_line(text));
	result->paused = cut_suffix(result->trigger, "[paused]");
	if (!result->paused && !cut_suffix(result->trigger, "[active]"))
		return fail("the trigger is cut off: it does not end with [active] or [paused]");
	free(reader->layout.storage);
	return layout_read(&reader->layout, result);
}

static int read_row(struct reader *reader, char *text)
{
	return hist_read_row(reader->result, &reader->layout, text);
}

static int read_tracked(struct reader *reader, char *text, bool onchange)
{
	struct result *result = reader->result;
	size_t length = strlen(text);

	if (!result->nr_rows)
		return fail("a tracked value with no row above it");
	while (length && strchr("\r\n", text[length - 1]))
		text[--length] = '\0';
	return hist_read_tracked(result->rows[result->nr_rows - 1], &reader->layout, text,
				 onchange);
}

static int read_max(struct reader *reader, char *text)
{
	return read_tracked(reader, text, false);
}

static int read_changed(struct reader *reader, char *text)
{
	return read_tracked(reader, text, true);
}

/* "{ onmax($VARIABLE) }: VALUE triggered by event with key: { KEY }" */
static int read_snapshot(struct reader *reader, char *text)
{
	char *handler = strsep(&text, "("), *variable = strsep(&text, ")"), *end;
	struct result *result = reader->result;
	struct cell key[RESULT_MAX_KEYS];
	struct num value;

	strsep(&text, ":");
	text = text ? (char *)num_parse(skip_blanks(text), 10, &value) : NULL;
	strsep(&text, "{");
	end = text ? strrchr(text, '}') : NULL;
	if (!end || result->snapshot)
		return fail("expected one snapshot's handler, value and key");
	*end = '\0';
	if (hist_read_key(result, &reader->layout, text, key))
		return -1;
	result->snapshot = must_zalloc(1, sizeof(*result->snapshot));
	result->snapshot->tracked = (struct tracked){
		.onchange = strstr(handler, "onchange"),
		.variable = must_copy(variable + (*variable == '$')),
		.value = value,
	};
	for (size_t i = 0; i < result->nr_keys; i++)
		cell_set(&result->snapshot->key[i], key[i]);
	return 0;
}

static int read_total(char *text, uint64_t *total)
{
	struct num n;
	const char *end = num_parse(first_line(text), 10, &n);

	if (!end || *end || n.negative)
		return fail("expected a count");
	*total = n.bits;
	return 0;
}

static int read_hits(struct reader *reader, char *text)
{
	return read_total(text, &reader->result->hits);
}

static int read_entries(struct reader *reader, char *text)
{
	struct result *result = reader->result;

	if (read_total(text, &result->entries))
		return -1;
	if (result->entries != result->nr_rows)
		return fail("the totals say %" PRIu64 " entries, but there are %zu rows",
			    result->entries, result->nr_rows);
	hist_settle_types(result);
	return 0;
}

static int read_dropped(struct reader *reader, char *text)
{
	uint64_t dropped;

	if (read_total(text, &dropped))
		return -1;
	if (dropped && reader->unterminated)
		return fail("this count may be cut off; if it is whole, add a final newline");
	result_lose(reader->result, LOST_DROPPED, dropped);
	return 0;
}

static int read_error(struct reader *reader, char *text)
{
	free(reader->doc->error);
	reader->doc->error = must_copy(first_line(text));
	return 0;
}

static int read_command(struct reader *reader, char *text)
{
	free(reader->doc->last_command);
	reader->doc->last_command = must_copy(first_line(text));
	return 0;
}

static int read_heading(struct reader *reader, char *text)
{
	return only_comments(text);
}

static const struct record {
	const char *start;
	int (*read)(struct reader *reader, char *text);
	unsigned int allowed;
	enum place next;
} records[] = {
	{ "{",			read_row,	IN_ROWS,		IN_ROWS },
	{ "max:",		read_max,	IN_ROWS,		IN_ROWS },
	{ "changed:",		read_changed,	IN_ROWS,		IN_ROWS },
	{ "# event histogram",	read_heading,	OUTSIDE,		AFTER_TITLE },
	{ "# trigger info:",	read_trigger,	OUTSIDE | AFTER_TITLE,	IN_ROWS },
	{ "Snapshot taken",	read_heading,	IN_ROWS,		IN_ROWS },
	{ "triggering value",	read_snapshot,	IN_ROWS,		IN_ROWS },
	{ "Totals:",		read_heading,	IN_ROWS,		AFTER_TOTALS },
	{ "Hits:",		read_hits,	AFTER_TOTALS,		AFTER_HITS },
	{ "Entries:",		read_entries,	AFTER_HITS,		AFTER_ENTRIES },
	{ "Dropped:",		read_dropped,	AFTER_ENTRIES,		OUTSIDE },
	{ "ERROR:",		read_error,	OUTSIDE,		OUTSIDE },
	{ "Last command:",	read_command,	OUTSIDE,		OUTSIDE },
};

/* Moves *@text to the next line that starts a record, or to the end, and counts the lines. */
static const struct record *find_record(char **text, size_t *line)
{
	while (**text) {
		char *start = *text + strspn(*text, " \t\r");

		for (size_t i = 0; i < countof(records); i++)
			if (*start == *records[i].start && skip_prefix(start, records[i].start))
				return &records[i];
		*text = strchrnul(start, '\n');
		if (**text) {
			++*text;
			*line += !!**text;
		}
	}
	return NULL;
}

static int read_record(struct reader *reader, const struct record *record, char *text)
{
	if (!(record->allowed & reader->place)) {
		if (reader->place == OUTSIDE)
			return fail("the start is missing: no '# trigger info:' line is above");
		return fail("'%s' is out of place: the histogram above is not whole",
			    record->start);
	}
	reader->place = record->next;
	return record->read(reader, skip_prefix(skip_blanks(text), record->start));
}

static int read_records(struct reader *reader, char *text)
{
	size_t line = 1, first = line_number(text, skip_blanks(text));
	bool blank = !*skip_blanks(text);
	const struct record *record = find_record(&text, &line);

	if (!record && !blank)
		return fail("line %zu: this is not a hist file or a saved result", first);
	while (record) {
		char *end = strchrnul(text, '\n'), *next = end + !!*end;
		size_t next_line = line + !!*next;
		const struct record *following = find_record(&next, &next_line);

		reader->unterminated = !*end;
		if (following)
			next[-1] = '\0';
		if (read_record(reader, record, text))
			return fail("line %zu: %s", line, last_error());
		record = following;
		text = next;
		line = next_line;
	}
	if (reader->place != OUTSIDE)
		return fail("line %zu: the file is cut off before the end of the totals", line);
	return 0;
}

/* Adds the histograms in @text, which it cuts up, to @doc. */
int hist_text_parse(struct document *doc, char *text)
{
	struct reader reader = { .doc = doc, .place = OUTSIDE };
	int status = read_records(&reader, text);

	free(reader.layout.storage);
	return status;
}
