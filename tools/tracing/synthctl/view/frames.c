// SPDX-License-Identifier: GPL-2.0
/* The frames and the weight of a row. */
#include "result/human.h"
#include "result/states.h"
#include "util/text.h"
#include "util/util.h"
#include "view/frames.h"

static void put_frame(FILE *out, enum frame_kind kind, const char *name)
{
	autofree char *safe = text_escaped(*name ? name : "[unknown]");

	fputc(kind, out);
	fputs(safe, out);
	fputc('\n', out);
}

/* Offsets go, so that all calls from one function share its box. */
static void put_stack(FILE *out, enum frame_kind kind, const char *frames)
{
	autofree char *copy = must_format("\n%s", frames);

	if (kind == FRAME_WAKER)
		put_frame(out, kind, "[woken by]");
	for (char *newline; (newline = strrchr(copy, '\n')); *newline = '\0') {
		char *offset = strstr(newline, "+0x");

		if (offset)
			*offset = '\0';
		put_frame(out, kind, newline + 1);
	}
}

static enum frame_kind kind_of_stack(const struct column *column)
{
	if (skip_prefix(column->name, "waker_"))
		return FRAME_WAKER;
	return strstr(column->name, "user_stack") ? FRAME_USER : FRAME_KERNEL;
}

/* In a result of "why", an empty key or stack only means that the state has no such thing. */
static void put_keys(FILE *out, const struct result *result, const struct row *row)
{
	bool has_states = result_has_states(result);

	for (size_t i = 0; i < result->nr_keys; i++) {
		bool is_state = has_states && !strcmp(result->keys[i].name, KEY_STATE);
		autofree char *plain = NULL;

		if (row->keys[i].type == CELL_STACK)
			continue;
		plain = plain_name(&row->keys[i], &result->keys[i]);
		if (*plain || !has_states)
			put_frame(out, is_state ? FRAME_STATE : FRAME_KEY, plain);
	}
	for (enum frame_kind kind = FRAME_USER; kind <= FRAME_WAKER; kind++)
		for (size_t i = 0; i < result->nr_keys; i++)
			if (row->keys[i].type == CELL_STACK &&
			    kind_of_stack(&result->keys[i]) == kind &&
			    (*row->keys[i].text || !has_states))
				put_stack(out, kind, row->keys[i].text);
}

char *frames_path(const struct result *result, const struct row *row)
{
	char *path;
	size_t size;
	FILE *out = must(open_memstream(&path, &size));

	if (row->is_other)
		fprintf(out, "%c" TEXT_OTHER "\n", FRAME_KEY);
	else
		put_keys(out, result, row);
	if (!ftell(out))
		put_frame(out, FRAME_KEY, "all");
	fclose(out);
	return path;
}

static struct column_ref weight_of(const struct view *view)
{
	bool is_chosen = view->options->sort && ref_equal(view->order.terms[0].ref, view->weight);

	if (view->result->kind == RESULT_LATENCY && !is_chosen &&
	    view->total->values[LATENCY_TOTAL].type)
		return (struct column_ref){ REF_VALUE, LATENCY_TOTAL };
	return view->weight;
}

uint64_t frames_weight(const struct view *view, const struct row *row)
{
	struct num amount = ref_cell(weight_of(view), view->result, row).num;

	return amount.negative ? 0 : amount.bits;
}

/* The COLUMN_* flags of the weights. */
unsigned int frames_unit(const struct view *view)
{
	return ref_column(weight_of(view), view->result)->flags & ~COLUMN_HEX;
}
