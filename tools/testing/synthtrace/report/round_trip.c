// SPDX-License-Identifier: GPL-2.0
/* Seeded histograms, printed as the kernel prints them, must read back as they were made. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include "format/format.h"
#include "random.h"
#include "read/read.h"
#include "sample.h"
#include "util/error.h"
#include "util/util.h"

/* cmocka has a fail() of its own. */
#undef fail
#include <cmocka.h>

#define SEEDS		400
#define CUT_SEEDS	6
#define MAX_ROWS	6
#define MAX_KEYS	3

enum form { NUMBER, STRING, HEX, LOG2, BUCKETS, SYMBOL, TASK, STACK, NR_FORMS };

static const char *const modifiers[NR_FORMS] = {
	"", "", ".hex", ".log2", ".buckets=10", ".sym", ".execname", ".stacktrace",
};

struct sample {
	enum form forms[MAX_KEYS];
	size_t nr_keys;
	size_t nr_rows;
	bool onmax;
	bool has_other;		/* the last row is "(other)" */
	struct {
		struct cell keys[MAX_KEYS];
		uint64_t count;
		struct num sum;
		struct cell saved;
	} rows[MAX_ROWS];
	char *text;
	size_t size;
};

static struct num random_num(void)
{
	uint64_t bits = random_magnitude();

	return random_below(4) ? num_uint(bits) : num_int(-(int64_t)(bits >> 1));
}

/* At most 15 bytes, of pieces that look like the syntax around them. */
static const char *random_name(void)
{
	static const char *const pieces[] = {
		"a", "7", "x y", "{", "}", ", k1:", ": 5", "[3]",
		"\"", "\\", "\033", "\xc3\xa9", "#",
	};
	static char name[16];
	char *end = name;

	*end = '\0';
	for (unsigned int n = random_below(4); n; n--)
		end = stpcpy(end, pieces[random_below(countof(pieces))]);
	return name;
}

static struct cell print_key(FILE *out, enum form form)
{
	const char *name = random_name();
	uint64_t bits = random_magnitude();
	struct num n = random_num();
	char digits[NUM_TEXT_SIZE];

	switch (form) {
	case NUMBER:
		fprintf(out, ": %10s", num_text(n, digits));
		return cell_number(n);
	case STRING:
		fprintf(out, ": %-50s", name);
		return cell_string(name);
	case HEX:
		fprintf(out, ": %" PRIx64, bits);
		return cell_number(num_uint(bits));
	case LOG2:
		fprintf(out, ": ~ 2^%-2d", (int)(bits % 65));
		return cell_log2(bits % 65);
	case BUCKETS:
		fprintf(out, ": ~ %d-%d", (int)bits / 4, (int)bits / 4 + 9);
		return cell_range(num_int((int)bits / 4), num_int((int)bits / 4 + 9));
	case SYMBOL:
		fprintf(out, ": [%" PRIx64 "] %-45s", bits, "ext4_read [ext4]");
		return cell_labelled(num_uint(bits), "ext4_read [ext4]");
	case TASK:
		fprintf(out, ": %-16s[%10d]", name, (int)(bits % 99999));
		return cell_labelled(num_uint(bits % 99999), name);
	default:
		fputs(".stacktrace         inner+0x1/0x9\n         outer+0x2/0x9 [xfs]\n", out);
		return cell_stack("inner+0x1/0x9\nouter+0x2/0x9 [xfs]");
	}
}

static void print_row(FILE *out, struct sample *sample, size_t r)
{
	char digits[NUM_TEXT_SIZE];

	if (sample->has_other && r + 1 == sample->nr_rows) {
		fputs("{ (other)", out);
		memcpy(sample->rows[r].keys, other_key, sizeof(sample->rows[r].keys));
	}
	for (size_t k = 0; k < sample->nr_keys && !sample->rows[r].keys[k].type; k++) {
		fprintf(out, "%s k%zu", k ? "," : "{", k);
		cell_set(&sample->rows[r].keys[k], print_key(out, sample->forms[k]));
	}
	sample->rows[r].count = random_magnitude();
	sample->rows[r].sum = random_num();
	fprintf(out, " } hitcount: %10" PRIu64 "  v: %10s\n", sample->rows[r].count,
		num_text(sample->rows[r].sum, digits));
	if (!sample->onmax)
		return;
	cell_set(&sample->rows[r].saved, cell_string(random_name()));
	fprintf(out, "\tmax: %10zu  comm: %-32s  pid: %10d\n", r, sample->rows[r].saved.text, 1);
}

static void make_sample(struct sample *sample, long seed)
{
	FILE *out;

	srand48(seed);
	*sample = (struct sample){ .nr_keys = 1 + random_below(MAX_KEYS) };
	sample->nr_rows = random_below(MAX_ROWS + 1);
	sample->onmax = random_below(2);
	sample->has_other = sample->nr_rows && random_below(2);
	out = must(open_memstream(&sample->text, &sample->size));
	fputs("# event histogram\n#\n# trigger info: hist:keys=", out);
	for (size_t k = 0; k < sample->nr_keys; k++) {
		sample->forms[k] = random_below(NR_FORMS);
		fprintf(out, "%sk%zu%s", k ? "," : "", k, modifiers[sample->forms[k]]);
	}
	fprintf(out, ":vals=hitcount,v:sort=k0:size=2048%s [active]\n#\n\n",
		sample->onmax ? ":onmax($m).save(comm,pid)" : "");
	for (size_t r = 0; r < sample->nr_rows; r++)
		print_row(out, sample, r);
	fprintf(out, "\nTotals:\n    Hits: 77\n    Entries: %zu\n    Dropped: 12\n",
		sample->nr_rows - sample->has_other);
	fclose(out);
}

static void clear_sample(struct sample *sample)
{
	for (size_t r = 0; r < sample->nr_rows; r++) {
		for (size_t k = 0; k < sample->nr_keys; k++)
			cell_clear(&sample->rows[r].keys[k]);
		cell_clear(&sample->rows[r].saved);
	}
	free(sample->text);
}

static bool same_cell(const struct cell *a, const struct cell *b)
{
	return !cell_compare(a, b) && !strcmp(a->text ?: "(none)", b->text ?: "(none)");
}

static bool same_row(const struct sample *sample, size_t r, const struct row *row)
{
	for (size_t k = 0; k < sample->nr_keys; k++)
		if (!same_cell(&row->keys[k], &sample->rows[r].keys[k]))
			return false;
	if (row->count != sample->rows[r].count ||
	    num_compare(row->values[0].num, sample->rows[r].sum))
		return false;
	if (!row->tracked)
		return !sample->onmax;
	return row->tracked->value.bits == r && row->tracked->nr_saved == 2 &&
	       same_cell(&row->tracked->saved[0].cell, &sample->rows[r].saved);
}

static char *as_json(const struct document *doc)
{
	struct report_options options = {};
	struct view view;
	struct page page = { .views = &view, .nr_views = 1, .doc = doc };
	char *text;
	size_t size;

	assert_int_equal(view_build(&view, doc->results[0], &options), 0);
	/* Undo the sorting. */
	for (size_t i = 0; i < view.nr_lines; i++)
		view.lines[i].row = doc->results[0]->rows[i];
	page.out = must(open_memstream(&text, &size));
	json_write(&page);
	fclose(page.out);
	view_clear(&view);
	return text;
}

/* @text must hold what @sample does. Returns it as JSON. */
static char *read_back(const struct sample *sample, const char *text)
{
	struct document doc;
	char *json;

	if (document_parse(&doc, text, strlen(text)))
		fail_msg("%s in:\n%s", last_error(), text);
	assert_int_equal(doc.nr, 1);
	assert_int_equal(doc.results[0]->hits, 77);
	assert_int_equal(doc.results[0]->lost[LOST_DROPPED], 12);
	assert_int_equal(doc.results[0]->nr_rows, sample->nr_rows);
	for (size_t r = 0; r < sample->nr_rows; r++)
		if (!same_row(sample, r, doc.results[0]->rows[r]))
			fail_msg("row %zu differs in:\n%s", r + 1, text);
	json = as_json(&doc);
	document_clear(&doc);
	return json;
}

static void text_and_json_read_back(void **state)
{
	for (long seed = 1; seed <= SEEDS; seed++) {
		autofree char *json = NULL, *again = NULL;
		struct sample sample;

		make_sample(&sample, seed);
		json = read_back(&sample, sample.text);
		again = read_back(&sample, json);
		assert_string_equal(again, json);
		clear_sample(&sample);
	}
}

static void refuse_prefixes(const char *text)
{
	struct document doc;

	for (size_t size = 1; size < strlen(text) - 1; size++) {
		if (!document_parse(&doc, text, size))
			fail_msg("accepted the first %zu bytes of:\n%s", size, text);
	}
}

static void every_cut_is_refused_by_a_run(void **state)
{
	for (long seed = 1; seed <= CUT_SEEDS; seed++) {
		autofree char *json = NULL;
		struct sample sample;

		make_sample(&sample, seed);
		json = read_back(&sample, sample.text);
		refuse_prefixes(sample.text);
		refuse_prefixes(json);
		clear_sample(&sample);
	}
}

/* The last row may have lost its maximum, or some of what was saved with it. */
static void salvage_prefix(const struct sample *sample, size_t size)
{
	const struct result *result;
	struct document doc;

	if (document_salvage_text(&doc, sample->text, size)) {
		assert_non_null(skip_prefix(last_error(), "line "));
		assert_null(memmem(sample->text, size, "Totals:", strlen("Totals:")));
		return;
	}
	result = doc.results[0];
	assert_int_not_equal(result->nr_notes, 0);
	assert_in_range(result->nr_rows, 0, sample->nr_rows);
	for (size_t r = 0; r < result->nr_rows; r++) {
		struct sample without_max = *sample;
		const struct row *row = result->rows[r];

		without_max.onmax &= row->tracked || r + 1 < result->nr_rows;
		if (!same_row(&without_max, r, row))
			fail_msg("row %zu differs in:\n%.*s", r + 1, (int)size, sample->text);
	}
	document_clear(&doc);
}

static void every_cut_shows_right_rows_and_a_note(void **state)
{
	for (long seed = 1; seed <= 5 * CUT_SEEDS; seed++) {
		struct sample sample;

		make_sample(&sample, seed);
		for (size_t size = 1; size < sample.size - 1; size++)
			salvage_prefix(&sample, size);
		clear_sample(&sample);
	}
}

static struct result *make_latency(void)
{
	struct result *result = result_new_latency("test");

	result_add_key(result, "comm", 0);
	result_add_value(result, "queue.max", COLUMN_NS);
	result->revision = random_below(3);
	result->lost_complete = random_below(2);
	result_lose(result, LOST_MISSED, random_magnitude());
	for (unsigned int n = random_below(200); n; n--) {
		struct cell key = cell_string(random_below(4) ? random_name() : "(other)");
		struct row *row = random_below(8) ? result_row(result, &key) : result_other(result);

		add_sample(result, row, random_magnitude() >> 10);
		row->values[LATENCY_TOTAL + 1] = cell_number(num_uint(random_magnitude()));
	}
	/* Longest first, which is how they are read back. */
	for (uint64_t age = random_magnitude(); age && random_below(4); age /= 2) {
		struct tracked *open = result_add_open(result, age);

		tracked_save(open, "comm", cell_string(random_name()));
		tracked_save(open, "stack", cell_stack("inner+0x1/0x9\nouter+0x2/0x9"));
	}
	result->nr_open_more = random_below(3);
	return result;
}

static void assert_same_latency(const struct result *a, const struct result *b)
{
	assert_true(result_same_shape(a, b));
	assert_int_equal(a->lost_complete, b->lost_complete);
	assert_int_equal(a->lost[LOST_MISSED], b->lost[LOST_MISSED]);
	assert_int_equal(a->nr_open_more, b->nr_open_more);
	assert_int_equal(a->nr_open, b->nr_open);
	for (size_t i = 0; i < a->nr_open; i++) {
		assert_int_equal(a->open[i].value.bits, b->open[i].value.bits);
		for (size_t k = 0; k < a->open[i].nr_saved; k++)
			assert_true(same_cell(&a->open[i].saved[k].cell,
					      &b->open[i].saved[k].cell));
	}
	assert_int_equal(a->nr_rows, b->nr_rows);
	for (size_t r = 0; r < a->nr_rows; r++) {
		const struct row *x = a->rows[r], *y = b->rows[r];

		assert_int_equal(x->is_other, y->is_other);
		assert_true(same_cell(&x->keys[0], &y->keys[0]));
		assert_int_equal(dist_count(&y->dists[0]), x->count);
		for (size_t i = 0; i < a->nr_values; i++)
			assert_int_equal(row_value(a, x, i).num.bits, row_value(b, y, i).num.bits);
	}
}

static void a_latency_reads_back_whole(void **state)
{
	for (long seed = 1; seed <= SEEDS / 4; seed++) {
		struct document made = {}, read;
		autofree char *json = NULL;

		srand48(seed);
		document_add(&made, make_latency());
		json = as_json(&made);
		if (document_parse(&read, json, strlen(json)))
			fail_msg("%s in:\n%s", last_error(), json);
		assert_same_latency(made.results[0], read.results[0]);
		document_clear(&made);
		document_clear(&read);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_and_json_read_back),
		cmocka_unit_test(every_cut_is_refused_by_a_run),
		cmocka_unit_test(every_cut_shows_right_rows_and_a_note),
		cmocka_unit_test(a_latency_reads_back_whole),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
