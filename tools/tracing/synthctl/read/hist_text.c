// SPDX-License-Identifier: GPL-2.0
/*
 * The text of a hist file, ours or stock's, as people save it.
 *
 * The text is cut into records. Each starts on a line that begins with one of
 * the words in records[], and takes in the lines that do not: a stack's frames,
 * the rest of a string with a newline in it, or a shell's prompt.
 *
 * Any part of a histogram may be missing. No row goes missing without a word: either the
 * totals say how many there should be, or a note says that they are missing too.
 */
#include <ctype.h>
#include <inttypes.h>

#include "read/parse.h"
#include "util/error.h"
#include "util/util.h"

/* The parts of a histogram, in their order. */
enum place {
	OUTSIDE,
	AT_TRIGGER,
	IN_ROWS,
	AT_TOTALS,
	AT_HITS,
	AT_ENTRIES,
	AT_DROPPED,
};

/**
 * struct reader - the state between two records
 * @doc: gets the results
 * @result: the histogram that is being read, or NULL between two
 * @layout: of @result
 * @guess: the trigger that was made up for @result, or NULL if the text has its own
 * @place: of the last record
 * @has_row: a tracked value that comes now belongs to the last row of @result
 * @is_padded: the last row still had the padding that the kernel gave it
 * @has_hits: the text has that total for @result
 * @has_entries: likewise
 * @has_snapshot: the text says that @result has taken a snapshot
 * @line: where the record starts
 * @stray: the first line with a part that belongs to no histogram, or 0
 * @is_last: no record follows
 * @unterminated: the record ends the text, which has no final newline
 */
struct reader {
	struct document *doc;
	struct result *result;
	struct layout layout;
	char *guess;
	enum place place;
	bool has_row;
	bool is_padded;
	bool has_hits;
	bool has_entries;
	bool has_snapshot;
	size_t line;
	size_t stray;
	bool is_last;
	bool unterminated;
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

static int note_missing_rows(struct reader *reader, uint64_t nr_rows, uint64_t hits)
{
	autofree char *events = NULL;
	struct result *result = reader->result;

	if (result->entries < nr_rows)
		return fail("the totals say %" PRIu64 " entries, but there are %" PRIu64 " rows",
			    result->entries, nr_rows);
	if (result->entries == nr_rows)
		return 0;
	if (reader->has_hits && !result->no_counts && hits <= result->hits)
		events = must_format(", with %" PRIu64 " of the %" PRIu64 " events",
				     result->hits - hits, result->hits);
	document_add_gap(reader->doc, "Missing: %" PRIu64 " of the %" PRIu64 " rows%s.",
			 result->entries - nr_rows, result->entries, events ?: "");
	return 0;
}

static int end_histogram(struct reader *reader)
{
	struct result *result = reader->result;
	uint64_t nr_rows = 0, hits = 0;
	bool lacks_tracked = false;

	if (!result)
		return 0;
	for (size_t i = 0; i < result->nr_rows; i++) {
		nr_rows += !result->rows[i]->is_other;
		hits += result->rows[i]->count;
		lacks_tracked |= reader->layout.nr_handlers && !result->rows[i]->tracked;
	}
	if (reader->has_entries && note_missing_rows(reader, nr_rows, hits))
		return -1;
	if (!reader->has_entries)
		document_add_gap(reader->doc, "Missing: the totals, so there may be more rows.");
	else if (!reader->has_hits)
		document_add_gap(reader->doc, "Missing: the total of hits.");
	if (!result->lost_known)
		document_add_gap(reader->doc, "Missing: the number of dropped events.");
	if (lacks_tracked)
		document_add_gap(reader->doc, "Missing: the tracked value below a row.");
	if (reader->has_snapshot && !result->snapshot)
		document_add_gap(reader->doc, "Missing: the details of the snapshot.");
	if (!reader->has_hits)
		result->hits = hits;
	hist_settle_types(result);
	reader->result = NULL;
	return 0;
}

/* Takes over @trigger. */
static int start_histogram(struct reader *reader, char *trigger, bool guessed)
{
	struct result *result = result_new(RESULT_HIST, NULL);
	int status;

	document_add(reader->doc, result);
	reader->result = result;
	reader->has_row = false;
	reader->has_hits = false;
	reader->has_entries = false;
	reader->has_snapshot = false;
	result->trigger = trigger;
	free(reader->layout.storage);
	status = layout_read(&reader->layout, result);
	free(reader->guess);
	reader->guess = guessed ? trigger : NULL;
	if (guessed) {
		result->trigger = NULL;
		document_add_gap(reader->doc,
				 "Missing: the trigger, so the columns are taken from the first row.");
	}
	return status;
}

static int skip_stray(struct reader *reader)
{
	reader->stray = reader->stray ?: reader->line;
	return 0;
}

/* A mail program may have wrapped the line. Only the filter has blanks of its own. */
static char *join_lines(char *text)
{
	char *joined = must_zalloc(strlen(text) + 1, 1), *end = joined;
	bool has_blank = false;

	while (text) {
		char *line = first_line(strsep(&text, "\n"));

		if (end != joined && (has_blank || *line == '[' || skip_prefix(line, "if")))
			*end++ = ' ';
		has_blank |= strchr(line, ' ') || skip_prefix(line, "if");
		end = stpcpy(end, line);
		if (end != joined && end[-1] == ']')
			break;
	}
	return joined;
}

static int read_trigger(struct reader *reader, char *text)
{
	char *trigger = join_lines(text);
	bool paused = cut_suffix(trigger, "[paused]");

	if (!paused && !cut_suffix(trigger, "[active]")) {
		free(trigger);
		return skip_stray(reader);
	}
	if (start_histogram(reader, trigger, false))
		return -1;
	reader->result->paused = paused;
	return 0;
}

/* The width of the number that ends @line, if it is padded on the left; otherwise 0. */
static size_t padded_width(const char *line)
{
	size_t length = strcspn(line, "\r\n");
	const char *colon = memrchr(line, ':', length);

	if (!colon || !skip_prefix(colon, ":  ") || !isxdigit((unsigned char)line[length - 1]))
		return 0;
	return line + length - colon - 1;
}

/*
 * Has the end of the text taken digits off the number that ends @line? Only the padding
 * can tell. Without it, a line that has its newline is believed.
 */
static bool may_be_cut(const struct reader *reader, const char *line)
{
	size_t width = padded_width(line);

	if (!reader->is_last || width == NUMBER_WIDTH)
		return false;
	return !strchr(line, '\n') || (reader->is_padded && width && width < NUMBER_WIDTH);
}

static int skip_cut(struct reader *reader)
{
	if (!reader->result)
		return skip_stray(reader);
	document_add_gap(reader->doc, "Line %zu is left out, since it %s.", reader->line,
			 reader->unterminated ? "has no newline and may be cut off" : "is cut off");
	return 0;
}

static int read_row(struct reader *reader, char *text)
{
	char *brace = strchr(text, '}'), *omission = paste_find_omission(brace ?: text);

	reader->has_row = false;
	if (!brace && (reader->is_last || omission))
		return skip_cut(reader);
	/* What follows may be the end of a stack whose start was left out. */
	if (brace && omission)
		*omission = '\0';
	brace = hist_row_brace(text);
	if (brace && may_be_cut(reader, brace))
		return skip_cut(reader);
	reader->is_padded = brace && padded_width(brace) == NUMBER_WIDTH;
	if (!reader->result) {
		char *guess = hist_guess_trigger(text);

		if (!guess)
			return skip_stray(reader);
		if (start_histogram(reader, guess, true))
			return -1;
	}
	reader->has_row = !omission;
	if (!hist_read_row(reader->result, &reader->layout, text))
		return 0;
	return reader->is_last && reader->result->nr_rows ? skip_cut(reader) : -1;
}

static int guess_handler(struct reader *reader, const char *text, bool onchange)
{
	struct result *model = result_new(RESULT_HIST, NULL);
	int status;

	model->trigger = hist_guess_handler(reader->guess, text, onchange);
	free(reader->guess);
	reader->guess = must_copy(model->trigger);
	free(reader->layout.storage);
	status = layout_read(&reader->layout, model);
	result_free(model);
	return status;
}

static int read_tracked(struct reader *reader, char *text, bool onchange)
{
	struct result *result = reader->result;
	char *omission = paste_find_omission(text), *end = omission ?: strchr(text, '\0');

	if (!reader->has_row)
		return skip_stray(reader);
	if (may_be_cut(reader, text))
		return skip_cut(reader);
	/* A saved string may have a newline, but below the last row anything may follow. */
	if (reader->is_last)
		end = strchrnul(text, '\n');
	reader->has_row = !omission;
	while (end > text && strchr("\r\n", end[-1]))
		end--;
	*end = '\0';
	if (reader->guess && result->nr_rows == 1 && guess_handler(reader, text, onchange))
		return -1;
	if (!hist_read_tracked(result->rows[result->nr_rows - 1], &reader->layout, text, onchange))
		return 0;
	return reader->is_last ? skip_cut(reader) : -1;
}

static int read_max(struct reader *reader, char *text)
{
	return read_tracked(reader, text, false);
}

static int read_changed(struct reader *reader, char *text)
{
	return read_tracked(reader, text, true);
}

static int expect_snapshot(struct reader *reader, char *text)
{
	reader->has_snapshot = true;
	return 0;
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
	if (!end && reader->is_last)
		return skip_cut(reader);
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

/* Returns 1, or 0 for a total that is cut off, or -1. */
static int read_total(struct reader *reader, char *text, uint64_t *total)
{
	bool cut = reader->unterminated && !strchr(text, '\n');
	struct num n;
	const char *end = num_parse(first_line(text), 10, &n);

	/* No other number starts with a 0. */
	if (cut && !(end && !n.bits))
		return skip_cut(reader);
	if (!end || *end || n.negative)
		return fail("expected a count");
	*total = n.bits;
	return 1;
}

static int read_hits(struct reader *reader, char *text)
{
	int status = read_total(reader, text, &reader->result->hits);

	reader->has_hits = status > 0;
	return status;
}

static int read_entries(struct reader *reader, char *text)
{
	int status = read_total(reader, text, &reader->result->entries);

	reader->has_entries = status > 0;
	return status;
}

/* A loss that may have lost a digit is still better shown than left out. */
static int read_loss(struct reader *reader, char *text, enum loss cause)
{
	bool cut = reader->unterminated && !strchr(text, '\n');
	uint64_t count = 0;

	if (cut && !*skip_blanks(text))
		return skip_cut(reader);
	reader->unterminated = false;
	if (read_total(reader, text, &count) < 0)
		return -1;
	if (count && cut)
		document_add_gap(reader->doc,
				 "Line %zu has no newline, so its count may be cut off.",
				 reader->line);
	result_lose(reader->doc->results[reader->doc->nr - 1], cause, count);
	return end_histogram(reader);
}

static int read_dropped(struct reader *reader, char *text)
{
	return read_loss(reader, text, LOST_DROPPED);
}

/* Few histograms have this line, so it comes when its own has already been ended. */
static int read_missed(struct reader *reader, char *text)
{
	return reader->doc->nr ? read_loss(reader, text, LOST_MISSED) : skip_stray(reader);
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

/* A record with no function only marks its place. */
static const struct record {
	const char *start;
	enum place place;
	int (*read)(struct reader *reader, char *text);
} records[] = {
	{ "{",			IN_ROWS,	read_row },
	{ "max:",		IN_ROWS,	read_max },
	{ "changed:",		IN_ROWS,	read_changed },
	{ "# event histogram",	OUTSIDE },
	{ "# trigger info:",	AT_TRIGGER,	read_trigger },
	{ "Snapshot taken",	IN_ROWS,	expect_snapshot },
	{ "triggering value",	IN_ROWS,	read_snapshot },
	{ "Totals:",		AT_TOTALS },
	{ "Hits:",		AT_HITS,	read_hits },
	{ "Entries:",		AT_ENTRIES,	read_entries },
	{ "Dropped:",		AT_DROPPED,	read_dropped },
	{ "Missed:",		OUTSIDE,	read_missed },
	{ "ERROR:",		OUTSIDE,	read_error },
	{ "Last command:",	OUTSIDE,	read_command },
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
	bool goes_on = record->place > reader->place ||
		       (record->place == IN_ROWS && reader->place == IN_ROWS);

	if (!goes_on && end_histogram(reader))
		return -1;
	reader->place = record->place;
	if (!reader->result && record->place >= IN_ROWS && record->read != read_row)
		return skip_stray(reader);
	if (!record->read)
		return 0;
	return record->read(reader, skip_prefix(skip_blanks(text), record->start));
}

static int read_records(struct reader *reader, char *text)
{
	size_t line = 1, size = strlen(text);
	bool unterminated = size && text[size - 1] != '\n';
	const struct record *record = find_record(&text, &line);

	while (record) {
		char *end = strchrnul(text, '\n'), *next = end + !!*end;
		size_t next_line = line + !!*next;
		const struct record *following = find_record(&next, &next_line);

		reader->line = line;
		reader->is_last = !following;
		reader->unterminated = !following && unterminated;
		if (following)
			next[-1] = '\0';
		if (read_record(reader, record, text) < 0)
			return -1;
		record = following;
		text = next;
		line = next_line;
	}
	return end_histogram(reader);
}

/* Adds the histograms in @text, which it cuts up, to @doc. */
int hist_text_parse(struct document *doc, char *text)
{
	struct reader reader = { .doc = doc, .place = OUTSIDE };
	size_t first = *skip_blanks(text) ? line_number(text, skip_blanks(text)) : 0;
	int status = read_records(&reader, text);

	free(reader.layout.storage);
	free(reader.guess);
	if (status)
		return fail("line %zu: %s", reader.line, last_error());
	if (!doc->nr && reader.stray)
		return fail("line %zu: there is neither a whole trigger nor a whole row",
			    reader.stray);
	if (!doc->nr && !doc->error && first)
		return fail("line %zu: this is not a hist file or a saved result", first);
	if (reader.stray)
		document_add_gap(doc, "Line %zu is left out, since what it belongs to is missing.",
				 reader.stray);
	return 0;
}
