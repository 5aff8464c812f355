// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's hist_json and hist_drain, and synthctl's saved results.
 *
 * json-c's tree takes some thirty times the memory of the text. So the outer
 * objects and the long lists are walked here, and json-c parses each member and
 * each row by itself.
 */
#include <inttypes.h>
#include <json.h>

#include "read/parse.h"
#include "result/schema.h"
#include "util/error.h"
#include "util/util.h"

/* One row, or one member other than the rows. A distribution of 4096 buckets fits. */
#define MAX_VALUE_SIZE (1 << 20)

struct reader {
	struct document *doc;
	struct json_tokener *tokener;
	const char *text;
	const char *at;
	const char *end;
};

/* An outer object: where its long lists start, and all its other members. */
struct outline {
	struct json_object *head;
	const char *rows;
	const char *open;
	const char *explanation;
	const char *histograms;
	const char *groups;	/* subtotals, which are worked out anew */
};

static bool take(struct reader *reader, char c)
{
	reader->at = skip_blanks(reader->at);
	if (*reader->at != c)
		return false;
	reader->at++;
	return true;
}

static int unexpected(const struct reader *reader, const char *wanted)
{
	if (!*reader->at)
		return fail("the file is cut off");
	return fail("not JSON: expected %s", wanted);
}

static const char *string_end(const char *quote)
{
	for (quote++; *(quote += strcspn(quote, "\"\\")) == '\\';)
		quote += 1 + !!quote[1];
	return quote;
}

/* json-c would clamp these to the nearest 64-bit integer without a word. */
static int check_integers(const char *text, const char *end)
{
	struct num n;

	for (; text < end; text++) {
		size_t length = *text == '-' || (*text >= '0' && *text <= '9') ?
				strspn(text, "-0123456789") : 0;

		if (*text == '"')
			text = string_end(text);
		else if (length > 18 && text[length] != '.' && !num_parse(text, 10, &n))
			return fail("%.*s does not fit into 64 bits", (int)length, text);
		else if (length)
			text += strspn(text, "-+.eE0123456789") - 1;
	}
	return 0;
}

/* *@value is NULL for JSON's null. */
static int read_value(struct reader *reader, struct json_object **value)
{
	const char *start = skip_blanks(reader->at);
	size_t left = reader->end - start, size = left < MAX_VALUE_SIZE ? left : MAX_VALUE_SIZE;
	enum json_tokener_error error;

	json_tokener_reset(reader->tokener);
	*value = json_tokener_parse_ex(reader->tokener, start, size);
	error = json_tokener_get_error(reader->tokener);
	reader->at = start + json_tokener_get_parse_end(reader->tokener);
	if (error == json_tokener_continue && size < left)
		return fail("a row or member is larger than the limit of 1 MiB");
	if (error == json_tokener_continue)
		return fail("the file is cut off");
	if (error != json_tokener_success)
		return fail("not JSON: %s", json_tokener_error_desc(error));
	if (!check_integers(start, reader->at))
		return 0;
	json_object_put(*value);
	*value = NULL;
	return -1;
}

/* Only finds the end of a list. What is in it is checked when it is read. */
static int skip_list(struct reader *reader, const char **start)
{
	size_t depth = 1;

	*start = reader->at;
	if (!take(reader, '['))
		return unexpected(reader, "a list");
	for (; depth; reader->at++) {
		reader->at += strcspn(reader->at, "\"[]");
		if (*reader->at == '"')
			reader->at = string_end(reader->at);
		if (!*reader->at)
			return fail("the file is cut off");
		depth += (*reader->at == '[') - (*reader->at == ']');
	}
	return 0;
}

static int read_member(struct reader *reader, struct outline *outline, const char *name)
{
	struct json_object *value;

	if (!take(reader, ':'))
		return unexpected(reader, "':'");
	if (!strcmp(name, "rows"))
		return skip_list(reader, &outline->rows);
	if (!strcmp(name, "open"))
		return skip_list(reader, &outline->open);
	if (!strcmp(name, "explanation"))
		return skip_list(reader, &outline->explanation);
	if (!strcmp(name, "histograms"))
		return skip_list(reader, &outline->histograms);
	if (!strcmp(name, "groups"))
		return skip_list(reader, &outline->groups);
	if (json_object_object_length(outline->head) > 256)
		return fail("too many members for a saved result");
	if (read_value(reader, &value))
		return -1;
	return json_object_object_add(outline->head, name, value);
}

static int read_outline(struct reader *reader, struct outline *outline)
{
	if (!take(reader, '{'))
		return unexpected(reader, "'{'");
	do {
		struct json_object *name;
		int status;

		reader->at = skip_blanks(reader->at);
		if (*reader->at != '"')
			return unexpected(reader, "a name in double quotes");
		if (read_value(reader, &name))
			return -1;
		status = read_member(reader, outline, json_object_get_string(name));
		json_object_put(name);
		if (status)
			return -1;
	} while (take(reader, ','));
	return take(reader, '}') ? 0 : unexpected(reader, "',' or '}'");
}

static int read_losses(struct result *result, struct json_object *lost)
{
	for (int i = 0; i < NR_LOSSES; i++) {
		uint64_t count = 0;

		if (!json_object_object_get(lost, loss_names[i]))
			continue;
		if (json_get_count(lost, loss_names[i], &count))
			return -1;
		result_lose(result, i, count);
	}
	return 0;
}

/* A later release may count causes that this one has no name for. They are losses too. */
static void note_unknown_losses(struct result *result, struct json_object *lost)
{
	struct json_object_iter cause;

	if (!json_object_is_type(lost, json_type_object))
		return;
	json_object_object_foreachC(lost, cause) {
		autofree char *note = NULL;
		bool known = !json_object_get_uint64(cause.val);

		for (int i = 0; i < NR_LOSSES; i++)
			known |= !strcmp(cause.key, loss_names[i]);
		if (known)
			continue;
		note = must_format("Also lost: %" PRIu64 " %s", json_object_get_uint64(cause.val),
				   cause.key);
		result_add_note(result, note);
		result->lost_complete = false;
	}
}

static size_t list_length(struct json_object *list)
{
	return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static int read_facts(struct result *result, struct json_object *head)
{
	autofree char *unit = NULL, *filter = NULL;
	struct json_object *notes = json_object_object_get(head, "notes");
	uint64_t hidden = 0;

	for (size_t i = 0; i < list_length(notes); i++)
		result_add_note(result,
				json_object_get_string(json_object_array_get_idx(notes, i)) ?: "");
	result->paused = json_object_get_boolean(json_object_object_get(head, "paused"));
	result->lost_complete =
		json_object_get_boolean(json_object_object_get(head, "lost_complete"));
	note_unknown_losses(result, json_object_object_get(head, "lost"));
	/* jq rounds a number this large to a double, which does no harm to a date. */
	result->start_ns = json_object_get_uint64(json_object_object_get(head, "start_ns"));
	if (json_get_text(head, "recipe", &result->name) ||
	    json_get_text(head, "engine", &result->engine) ||
	    json_get_text(head, "event", &result->event) ||
	    json_get_text(head, "trigger", &result->trigger) ||
	    json_get_text(head, "unit", &unit) ||
	    json_get_text(head, "filter", &filter) ||
	    json_get_count(head, "revision", &result->revision) ||
	    json_get_count(head, "open_more", &result->nr_open_more) ||
	    json_get_count(head, "hits", &result->hits) ||
	    json_get_count(head, "entries", &result->entries) ||
	    json_get_count(head, "waiting", &result->waiting) ||
	    json_get_count(head, "displaced", &result->displaced) ||
	    json_get_count(head, "interval", &result->interval) ||
	    json_get_count(head, "duration_ns", &result->duration_ns) ||
	    json_get_count(head, "hidden_rows", &hidden))
		return -1;
	if (result->kind == RESULT_LATENCY && unit && strcmp(unit, "ns"))
		return fail("\"unit\" is \"%s\", and a latency must be in \"ns\"", unit);
	if (filter) {
		autofree char *note = must_format("This was saved with --filter %s", filter);

		result_add_note(result, note);
	}
	if (hidden)
		result_add_note(result, "This was saved without the rows under --percent-limit.");
	return read_losses(result, json_object_object_get(head, "lost"));
}

static int read_row(struct result *result, struct json_object *head, struct json_object *row)
{
	if (!result->nr_rows && json_read_columns(result, head, row))
		return -1;
	return json_read_row(result, row);
}

static int read_open(struct result *result, struct json_object *head, struct json_object *open)
{
	return json_read_open(result, open);
}

static int read_step(struct result *result, struct json_object *head, struct json_object *step)
{
	return json_read_step(result, step);
}

/* Parses the elements of the long list at @list one at a time, and hands them to @read. */
static int read_each(struct reader *reader, const char *list,
		     int (*read)(struct result *, struct json_object *, struct json_object *),
		     struct result *result, struct json_object *head)
{
	reader->at = list;
	take(reader, '[');
	if (take(reader, ']'))
		return 0;
	do {
		const char *start = skip_blanks(reader->at);
		struct json_object *element;
		int status;

		if (read_value(reader, &element))
			return -1;
		status = read(result, head, element);
		json_object_put(element);
		if (status) {
			reader->at = start;
			return -1;
		}
	} while (take(reader, ','));
	return take(reader, ']') ? 0 : unexpected(reader, "',' or ']'");
}

static int read_result(struct reader *reader, const struct outline *outline)
{
	struct json_object *head = outline->head;
	struct json_object *other = json_object_object_get(head, "other");
	struct json_object *snapshots = json_object_object_get(head, "snapshots");
	struct result *result;

	if (!outline->rows)
		return fail("this JSON has no \"rows\": it is not a saved result");
	if (json_object_object_get(head, "pairs"))
		result = result_new_latency(NULL);
	else if (json_object_object_get(head, "trigger"))
		result = result_new(RESULT_HIST, NULL);
	else
		result = result_new(RESULT_COUNT, NULL);
	document_add(reader->doc, result);
	if (read_facts(result, head))
		return -1;
	if (result->kind == RESULT_COUNT && result->name && !strcmp(result->name, "diff"))
		result->kind = RESULT_DIFF;
	if (read_each(reader, outline->rows, read_row, result, head) ||
	    (!result->nr_rows && json_read_columns(result, head, NULL)) ||
	    (other && json_read_other(result, other)) ||
	    (outline->open && read_each(reader, outline->open, read_open, result, head)) ||
	    (outline->explanation &&
	     read_each(reader, outline->explanation, read_step, result, head)))
		return -1;
	if (!list_length(snapshots))
		return 0;
	return json_read_snapshot(result, json_object_array_get_idx(snapshots, 0));
}

static int check_format(struct json_object *head)
{
	uint64_t format = 0;

	if (json_get_count(head, "format", &format) || !format)
		return fail("this JSON has no \"format\" number: it is not a saved result");
	if (format != JSON_FORMAT)
		return fail("this is format %" PRIu64 ", and this synthctl reads format %d", format,
			    JSON_FORMAT);
	return 0;
}

static int read_list(struct reader *reader, bool outermost);

static int read_contents(struct reader *reader, const struct outline *outline, bool outermost)
{
	if (outermost && check_format(outline->head))
		return -1;
	if (!outermost || !outline->histograms)
		return read_result(reader, outline);
	if (json_get_text(outline->head, "error", &reader->doc->error) ||
	    json_get_text(outline->head, "last_command", &reader->doc->last_command))
		return -1;
	reader->at = outline->histograms;
	return read_list(reader, false);
}

/* A full disk or a crash tears the last line of a run's intervals, and spares the others. */
static int skip_torn_line(struct reader *reader, const char *start)
{
	if (!reader->doc->nr || *skip_blanks(strchrnul(start, '\n')))
		return -1;
	document_add_gap(reader->doc, "Line %zu, the last, is cut off and has been left out.",
			 line_number(reader->text, start));
	reader->at = reader->end;
	return 0;
}

static int read_object(struct reader *reader, bool outermost)
{
	struct outline outline = { .head = must(json_object_new_object()) };
	const char *start = skip_blanks(reader->at), *end;
	int status = read_outline(reader, &outline);

	if (!status) {
		end = reader->at;
		reader->at = start;
		status = read_contents(reader, &outline, outermost);
		if (!status)
			reader->at = end;
	} else if (outermost) {
		status = skip_torn_line(reader, start);
	}
	json_object_put(outline.head);
	return status;
}

static int read_list(struct reader *reader, bool outermost)
{
	take(reader, '[');
	if (take(reader, ']'))
		return 0;
	do {
		if (read_object(reader, outermost))
			return -1;
	} while (take(reader, ','));
	return take(reader, ']') ? 0 : unexpected(reader, "',' or ']'");
}

static int lacks_start(void)
{
	return fail("not JSON: this is part of an object whose start is missing");
}

/* Objects one after another, or in a list as jq -s leaves them. A prompt may follow. */
static int read_all(struct reader *reader)
{
	while (*(reader->at = skip_blanks(reader->at))) {
		const char *at = reader->at;
		size_t length = strcspn(at, "\n");

		if (*at == '{' || (*at == '[' && *skip_blanks(at + 1) == '{')) {
			if (*at == '{' ? read_object(reader, true) : read_list(reader, true))
				return -1;
			continue;
		}
		if (memchr(at, '"', length) || memchr(at, '}', length))
			return lacks_start();
		reader->at += length;
	}
	return 0;
}

/* Above the first object may stand a prompt, but not the end of a result. */
static int check_above(struct reader *reader, const char *text)
{
	const char *end = reader->at;

	while (end > text && strchr(BLANKS, end[-1]))
		end--;
	if (end - text < 2 || !skip_prefix(end - 2, "]}"))
		return 0;
	reader->at = end - 2;
	return lacks_start();
}

/* Adds the results from @start on to @doc. Lines are counted from @text. */
int json_parse(struct document *doc, const char *text, char *start)
{
	struct reader reader = { doc, must(json_tokener_new()), text, start, strchr(start, '\0') };
	int status;

	json_quote_buckets(start);
	status = check_above(&reader, text) ?: read_all(&reader);
	json_tokener_free(reader.tokener);
	if (!status)
		return 0;
	if (reader.at == reader.end)
		reader.at--;
	return fail("line %zu: %s", line_number(text, reader.at), last_error());
}
