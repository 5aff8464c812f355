// SPDX-License-Identifier: GPL-2.0
/* The JSON format, as Documentation/json.rst promises it. Rows are streamed. */
#include <inttypes.h>

#include "format/format.h"
#include "result/human.h"
#include "result/schema.h"
#include "util/text.h"
#include "util/util.h"
#include "view/verdict.h"

struct json {
	FILE *out;
	bool first;		/* nothing is in the innermost object or list yet */
	const char *row_start;	/* a newline, unless the result must stay on one line */
};

static void put_characters(FILE *out, const char *text)
{
	while (*text) {
		uint32_t code;
		size_t length = text_decode(text, &code);

		if (!length)
			fputs("\\ufffd", out);
		else if (code == '"' || code == '\\')
			fprintf(out, "\\%c", code);
		else if (text_is_control(code))
			fprintf(out, "\\u%04x", code);
		else
			fwrite(text, 1, length, out);
		text += length ?: 1;
	}
}

/* Starts the member NAME.SUFFIX, or NAME; with neither, an element of a list. */
static void start(struct json *json, const char *name, const char *suffix)
{
	if (!json->first)
		fputs(", ", json->out);
	json->first = false;
	if (!name)
		return;
	fputc('"', json->out);
	put_characters(json->out, name);
	if (suffix)
		fprintf(json->out, ".%s", suffix);
	fputs("\": ", json->out);
}

static void enter(struct json *json, const char *name, char bracket)
{
	start(json, name, NULL);
	fputc(bracket, json->out);
	json->first = true;
}

/* An object in a long list. */
static void enter_row(struct json *json)
{
	fprintf(json->out, "%s%s{", json->first ? "" : ",", json->row_start);
	json->first = true;
}

static void leave(struct json *json, char bracket)
{
	fputc(bracket, json->out);
	json->first = false;
}

static void put_word(struct json *json, const char *name, const char *suffix, const char *word)
{
	start(json, name, suffix);
	fputs(word, json->out);
}

static void put_num(struct json *json, const char *name, const char *suffix, struct num n)
{
	char digits[NUM_TEXT_SIZE];

	put_word(json, name, suffix, num_text(n, digits));
}

static void put_count(struct json *json, const char *name, uint64_t count)
{
	put_num(json, name, NULL, num_uint(count));
}

/* Nothing if @text is NULL. */
static void put_text(struct json *json, const char *name, const char *suffix, const char *text)
{
	if (!text)
		return;
	put_word(json, name, suffix, "\"");
	put_characters(json->out, text);
	fputc('"', json->out);
}

static void put_stack(struct json *json, const char *name, const char *frames)
{
	autofree char *copy = must_copy(frames);

	enter(json, name, '[');
	for (char *rest = *copy ? copy : NULL; rest;)
		put_text(json, NULL, NULL, strsep(&rest, "\n"));
	leave(json, ']');
}

static void put_cell(struct json *json, const struct column *column, const struct cell *cell)
{
	const char *name = column->name;

	if (cell->type == CELL_NONE || cell->type == CELL_OTHER) {
		put_word(json, name, NULL, "null");
	} else if (cell->type == CELL_STRING) {
		put_text(json, name, NULL, cell->text);
	} else if (cell->type == CELL_STACK) {
		put_stack(json, name, cell->text);
	} else if (cell->type == CELL_RANGE && column->flags & COLUMN_LOG2) {
		put_count(json, name, cell_exponent(cell));
	} else if (cell->type == CELL_RANGE) {
		put_num(json, name, NULL, cell->num);
		put_num(json, name, "high", cell->high);
	} else if (column->stat == STAT_PERCENT) {
		autofree char *percent = plain_cell(cell, column);

		put_word(json, name, NULL, percent);
	} else {
		put_num(json, name, NULL, cell->num);
		put_text(json, name, label_suffix(column), cell->text);
	}
}

static void put_key(struct json *json, const struct result *result, const struct cell *key,
		    size_t nr)
{
	enter(json, "key", '{');
	for (size_t i = 0; i < nr; i++)
		put_cell(json, &result->keys[i], &key[i]);
	leave(json, '}');
}

static void put_handler(struct json *json, const struct tracked *tracked)
{
	put_text(json, "handler", NULL, tracked->onchange ? "onchange" : "onmax");
	put_text(json, "variable", NULL, tracked->variable);
	put_num(json, "value", NULL, tracked->value);
}

static void put_saved(struct json *json, const char *name, const struct tracked *tracked)
{
	enter(json, name, '{');
	for (size_t i = 0; i < tracked->nr_saved; i++)
		put_cell(json, &(struct column){ .name = tracked->saved[i].name },
			 &tracked->saved[i].cell);
	leave(json, '}');
}

static void put_tracked(struct json *json, const struct tracked *tracked)
{
	enter(json, "tracked", '[');
	for (; tracked; tracked = tracked->next) {
		enter(json, NULL, '{');
		put_handler(json, tracked);
		put_saved(json, "saved", tracked);
		leave(json, '}');
	}
	leave(json, ']');
}

static void put_buckets(struct json *json, const char *name, const struct dist *dist)
{
	enter(json, name, '[');
	for (size_t i = 0; i < dist->nr; i++) {
		struct bucket bucket = dist_bucket(dist, i);

		enter(json, NULL, '[');
		put_num(json, NULL, NULL, bucket.low);
		put_num(json, NULL, NULL, bucket.high);
		put_count(json, NULL, bucket.count);
		leave(json, ']');
	}
	leave(json, ']');
}

/* A latency's statistics are members of the row; other values have an object of their own. */
static void put_figures(struct json *json, const struct result *result, const struct row *row)
{
	bool latency = result->kind == RESULT_LATENCY;

	if (!result->no_counts)
		put_count(json, "count", row->count);
	if (!latency)
		enter(json, "values", '{');
	for (size_t i = 0; i < result->nr_values; i++) {
		struct cell value = row_value(result, row, i);

		put_cell(json, &result->values[i], &value);
	}
	for (size_t i = 0; !latency && i < result->nr_dists; i++)
		put_buckets(json, result->dists[i].name, &row->dists[i]);
	if (!latency)
		leave(json, '}');
}

static void put_details(struct json *json, const struct result *result, const struct row *row)
{
	if (row->tracked && result->kind == RESULT_LATENCY) {
		enter(json, "worst", '{');
		put_num(json, "value", NULL, row->tracked->value);
		put_saved(json, "saved", row->tracked);
		leave(json, '}');
	} else if (row->tracked) {
		put_tracked(json, row->tracked);
	}
	if (result->kind == RESULT_LATENCY)
		put_buckets(json, "buckets", &row->dists[0]);
}

/* A latency has the list even if it is empty, once it is known to be so. */
static void put_open(struct json *json, const struct view *view)
{
	const struct result *result = view->result;

	if (result->nr_open_more)
		put_count(json, "open_more", result->nr_open_more);
	if (!result->nr_open && !(result->kind == RESULT_LATENCY && result->lost_complete))
		return;
	enter(json, "open", '[');
	for (size_t i = 0; i < result->nr_open; i++) {
		enter_row(json);
		put_saved(json, "key", view->open[i]);
		put_num(json, "age", NULL, view->open[i]->value);
		leave(json, '}');
	}
	leave(json, ']');
}

static void put_explanation(struct json *json, const struct explanation *explanation)
{
	enter(json, "explanation", '[');
	for (size_t i = 0; i < explanation->nr_steps; i++) {
		const struct explanation_step *step = &explanation->steps[i];

		enter_row(json);
		put_count(json, "pid", step->pid);
		put_text(json, "comm", NULL, step->comm);
		put_text(json, "state", NULL, step->state);
		put_text(json, "culprit", NULL, step->culprit);
		put_count(json, "time", step->time);
		put_count(json, "depth", step->depth);
		put_count(json, "start", step->start);
		put_text(json, "wait", NULL, *step->wait ? step->wait : NULL);
		if (step->culprit_pid)
			put_count(json, "culprit_pid", step->culprit_pid);
		if (*step->stack)
			put_stack(json, "stack", step->stack);
		if (*step->user_stack)
			put_stack(json, "user_stack", step->user_stack);
		if (step->user_source[strspn(step->user_source, "\n")])
			put_stack(json, "user_source", step->user_source);
		leave(json, '}');
	}
	leave(json, ']');
}

static void put_lines(struct json *json, const struct view *view, bool subtotals)
{
	const struct result *result = view->result;

	enter(json, subtotals ? "groups" : "rows", '[');
	for (size_t i = 0; i < view->nr_lines; i++) {
		const struct line *line = &view->lines[i];

		if (line->subtotal != subtotals)
			continue;
		enter_row(json);
		put_key(json, result, line->row->keys,
			subtotals ? line->depth + 1 : result->nr_keys);
		if (line->row->is_other)
			put_word(json, "other", NULL, "true");
		put_figures(json, result, line->row);
		if (view->nested && view->has_shares) {
			start(json, "share", NULL);
			fprintf(json->out, "%.2f", view_share(view, line->row));
		}
		if (!subtotals)
			put_details(json, result, line->row);
		leave(json, '}');
	}
	leave(json, ']');
}

static void put_columns(struct json *json, const char *name, const struct column *columns,
			size_t nr)
{
	enter(json, name, '[');
	for (size_t i = 0; i < nr; i++) {
		enter(json, NULL, '{');
		put_text(json, "name", NULL, columns[i].name);
		if (columns[i].flags) {
			enter(json, "show", '[');
			for (unsigned int bit = 0; json_flag_names[bit]; bit++)
				if (columns[i].flags & 1U << bit)
					put_text(json, NULL, NULL, json_flag_names[bit]);
			leave(json, ']');
		}
		leave(json, '}');
	}
	leave(json, ']');
}

static void put_totals(struct json *json, const struct view *view)
{
	const struct result *result = view->result;
	bool filtered = view->options->filter;

	if (result->kind == RESULT_LATENCY) {
		put_text(json, "unit", NULL, "ns");
		put_count(json, "pairs", view->total->count);
	} else if (result->kind != RESULT_DIFF) {
		bool as_read = result->no_counts || (result->kind == RESULT_HIST && !filtered);

		put_count(json, "hits", as_read ? result->hits : view->total->count);
		put_count(json, "entries", view->nr_kept);
		if (result->kind == RESULT_HIST && !(result->lost_known & 1U << LOST_DROPPED))
			put_word(json, "dropped", NULL, "null");
		else
			put_count(json, "dropped", result->lost[LOST_DROPPED]);
	}
	if (result->kind != RESULT_DIFF) {
		enter(json, "total", '{');
		put_figures(json, result, view->total);
		leave(json, '}');
	}
	if (view->nr_hidden)
		put_count(json, "hidden_rows", view->nr_hidden);
	if (result->waiting)
		put_count(json, "waiting", result->waiting);
	if (result->displaced)
		put_count(json, "displaced", result->displaced);
	enter(json, "lost", '{');
	for (int i = 0; i < NR_LOSSES; i++)
		if (result->lost_known & 1U << i)
			put_count(json, loss_names[i], result->lost[i]);
	leave(json, '}');
	if (result->lost_complete)
		put_word(json, "lost_complete", NULL, "true");
}

static void put_facts(struct json *json, const struct view *view)
{
	const struct result *result = view->result;
	autofree char *verdict = verdict_of(view);

	put_text(json, "recipe", NULL, result->name);
	put_text(json, "verdict", NULL, verdict);
	if (result->revision)
		put_count(json, "revision", result->revision);
	put_text(json, "engine", NULL, result->engine);
	put_text(json, "event", NULL, result->event);
	put_text(json, "trigger", NULL, result->trigger);
	put_text(json, "filter", NULL, view->options->filter);
	if (result->trigger)
		put_word(json, "paused", NULL, result->paused ? "true" : "false");
	if (result->no_counts)
		put_word(json, "nohitcount", NULL, "true");
	if (result->interval)
		put_count(json, "interval", result->interval);
	if (result->start_ns)
		put_count(json, "start_ns", result->start_ns);
	if (result->duration_ns)
		put_count(json, "duration_ns", result->duration_ns);
	enter(json, "notes", '[');
	for (size_t i = 0; i < result->nr_notes; i++)
		put_text(json, NULL, NULL, result->notes[i]);
	leave(json, ']');
}

static void put_result(struct json *json, const struct view *view)
{
	const struct result *result = view->result;

	put_facts(json, view);
	put_totals(json, view);
	enter(json, "columns", '{');
	put_columns(json, "keys", result->keys, result->nr_keys);
	put_columns(json, "values", result->values, result->nr_values);
	if (result->nr_dists && result->kind != RESULT_LATENCY)
		put_columns(json, "distributions", result->dists, result->nr_dists);
	leave(json, '}');
	put_open(json, view);
	if (result->explanation)
		put_explanation(json, result->explanation);
	if (result->snapshot) {
		enter(json, "snapshots", '[');
		enter(json, NULL, '{');
		put_handler(json, &result->snapshot->tracked);
		put_key(json, result, result->snapshot->key, result->nr_keys);
		leave(json, '}');
		leave(json, ']');
	}
	if (view->nested)
		put_lines(json, view, true);
	put_lines(json, view, false);
}

void json_write(const struct page *page)
{
	const struct result *first = page->nr_views ? page->views[0].result : NULL;
	struct json json = { page->out, true, first && first->interval ? " " : "\n " };

	enter(&json, NULL, '{');
	put_count(&json, "format", JSON_FORMAT);
	if (page->nr_views == 1 && !(page->doc && first->kind == RESULT_HIST)) {
		put_result(&json, &page->views[0]);
	} else {
		put_text(&json, "error", NULL, page->doc->error);
		put_text(&json, "last_command", NULL, page->doc->last_command);
		enter(&json, "histograms", '[');
		for (size_t i = 0; i < page->nr_views; i++) {
			enter_row(&json);
			put_result(&json, &page->views[i]);
			leave(&json, '}');
		}
		leave(&json, ']');
	}
	fputs("}\n", page->out);
}
