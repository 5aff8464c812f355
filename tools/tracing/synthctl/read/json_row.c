// SPDX-License-Identifier: GPL-2.0
/* The rows and the snapshot of a result, from JSON. */
#include <json.h>
#include <math.h>

#include "read/parse.h"
#include "result/human.h"
#include "result/schema.h"
#include "util/error.h"
#include "util/util.h"

static struct json_object *member(struct json_object *object, const char *name)
{
	return json_object_object_get(object, name);
}

/* The member NAME.SUFFIX */
static struct json_object *companion(struct json_object *object, const char *name,
				     const char *suffix)
{
	autofree char *full = must(malloc(strlen(name) + strlen(suffix) + sizeof(".")));

	/* This runs for each number in each row, and printf() would slow reading by a tenth. */
	stpcpy(stpcpy(stpcpy(full, name), "."), suffix);
	return member(object, full);
}

static int expect(struct json_object *value, enum json_type type, const char *name)
{
	if (json_object_is_type(value, type))
		return 0;
	return fail("\"%s\" is missing or is not a JSON %s", name, json_type_to_name(type));
}

/* These two leave the result alone if the member is absent. */
int json_get_count(struct json_object *object, const char *name, uint64_t *count)
{
	struct num n;

	if (!member(object, name))
		return 0;
	if (json_get_num(member(object, name), name, &n))
		return -1;
	*count = n.bits;
	return n.negative ? fail("\"%s\" is negative", name) : 0;
}

int json_get_text(struct json_object *object, const char *name, char **text)
{
	if (!member(object, name))
		return 0;
	if (expect(member(object, name), json_type_string, name))
		return -1;
	free(*text);
	*text = must_copy(json_object_get_string(member(object, name)));
	return 0;
}

int json_get_stack(struct json_object *list, const char *name, struct cell *cell)
{
	int status = 0;
	char *frames;
	size_t size;
	FILE *out = must(open_memstream(&frames, &size));

	for (size_t i = 0; !status && i < json_object_array_length(list); i++) {
		struct json_object *frame = json_object_array_get_idx(list, i);

		if (json_object_is_type(frame, json_type_string))
			fprintf(out, "%s%s", i ? "\n" : "", json_object_get_string(frame));
		else
			status = fail("a frame of \"%s\" is not a string", name);
	}
	fclose(out);
	*cell = cell_stack(frames);
	return status;
}

/* Fills an empty @cell, which owns its text also after a failure. */
static int get_cell(struct json_object *object, const struct column *column, struct cell *cell)
{
	struct json_object *value, *high;
	const char *name = column->name;
	struct num n;

	if (!json_object_object_get_ex(object, name, &value))
		return fail("the key \"%s\" is missing", name);
	if (json_object_is_type(value, json_type_array))
		return json_get_stack(value, name, cell);
	if (json_object_is_type(value, json_type_string))
		cell_set(cell, cell_string(json_object_get_string(value)));
	if (!value || cell->type)
		return 0;
	if (json_get_num(value, name, &n))
		return -1;
	if (column->flags & COLUMN_LOG2) {
		if (n.bits > 64)
			return fail("the exponent \"%s\" is not between 0 and 64", name);
		*cell = cell_log2(n.bits);
		return 0;
	}
	high = companion(object, name, "high");
	if (!high) {
		value = companion(object, name, label_suffix(column));
		cell_set(cell, cell_labelled(n, json_object_get_string(value)));
		return 0;
	}
	*cell = cell_range(n, n);
	if (json_get_num(high, name, &cell->high))
		return -1;
	return num_compare(n, cell->high) > 0 ? fail("\"%s\" is above its high end", name) : 0;
}

static int get_key(const struct result *result, struct json_object *object, struct cell *key)
{
	if (expect(object, json_type_object, "key"))
		return -1;
	for (size_t i = 0; i < result->nr_keys; i++)
		if (get_cell(object, &result->keys[i], &key[i]))
			return -1;
	return 0;
}

static int get_saved(struct tracked *tracked, struct json_object *saved)
{
	struct json_object_iter field;

	if (!json_object_is_type(saved, json_type_object))
		return 0;
	json_object_object_foreachC(saved, field) {
		struct column column = { .name = field.key };
		struct cell cell = {};
		int status;

		if (json_is_companion(saved, field.key))
			continue;
		status = get_cell(saved, &column, &cell);
		tracked_save(tracked, field.key, cell);
		cell_clear(&cell);
		if (status)
			return -1;
	}
	return 0;
}

static int get_tracked(struct tracked *tracked, struct json_object *object)
{
	const char *handler = json_object_get_string(member(object, "handler"));

	tracked->onchange = handler && !strcmp(handler, "onchange");
	if (json_get_text(object, "variable", &tracked->variable) ||
	    json_get_num(member(object, "value"), "value", &tracked->value))
		return -1;
	return get_saved(tracked, member(object, "saved"));
}

static int get_handlers(struct row *row, struct json_object *list)
{
	if (expect(list, json_type_array, "tracked"))
		return -1;
	if (json_object_array_length(list) > MAX_HANDLERS)
		return fail("a row has more than %d tracked values", MAX_HANDLERS);
	for (size_t i = 0; i < json_object_array_length(list); i++)
		if (get_tracked(row_track(row, "", num_uint(0)),
				json_object_array_get_idx(list, i)))
			return -1;
	return 0;
}

static int get_value(const struct column *column, struct json_object *value, struct cell *cell)
{
	double percent = json_object_get_double(value);

	*cell = value ? cell_number(num_uint(0)) : (struct cell){};
	if (!value)
		return 0;
	if (column->stat != STAT_PERCENT)
		return json_get_num(value, column->name, &cell->num);
	if (!(percent >= 0 && percent <= RESULT_MAX_PERCENT))
		return fail("\"%s\" is not a percentage", column->name);
	cell->num = num_int(llround(percent * 100));
	return 0;
}

static int get_values(const struct result *result, struct row *row, struct json_object *values)
{
	for (size_t i = 0; i < result->nr_values; i++) {
		const struct column *column = &result->values[i];
		struct json_object *value;

		if (!json_object_object_get_ex(values, column->name, &value)) {
			autofree char *alias = value_alias(column->name);

			if (!(alias && json_object_object_get_ex(values, alias, &value)) &&
			    result->kind != RESULT_LATENCY)
				return fail("the value \"%s\" is missing", column->name);
		}
		if (get_value(column, value, &row->values[i]))
			return -1;
	}
	return 0;
}

static int get_latency(const struct result *result, struct row *row, struct json_object *object)
{
	if (get_values(result, row, object))
		return -1;
	if (member(object, "buckets") && json_read_buckets(&row->dists[0], object, "buckets"))
		return -1;
	if (!member(object, "worst"))
		return 0;
	return get_tracked(row_offer_worst(row, 0), member(object, "worst"));
}

/* All of a row but its key. */
static int get_figures(const struct result *result, struct row *row, struct json_object *object)
{
	struct json_object *values = member(object, "values");

	if (!result->no_counts && !member(object, "count"))
		return fail("the row has no \"count\"");
	if (json_get_count(object, "count", &row->count))
		return -1;
	if (result->kind == RESULT_LATENCY)
		return get_latency(result, row, object);
	if (get_values(result, row, values))
		return -1;
	for (size_t i = 0; i < result->nr_dists; i++)
		if (json_read_buckets(&row->dists[i], values, result->dists[i].name))
			return -1;
	return member(object, "tracked") ? get_handlers(row, member(object, "tracked")) : 0;
}

/* The kernel has this row beside the list of rows, and a saved result in it. */
int json_read_other(struct result *result, struct json_object *object)
{
	return get_figures(result, result_append(result, other_key), object);
}

int json_read_row(struct result *result, struct json_object *object)
{
	struct row *row;

	if (json_object_get_boolean(member(object, "other")))
		return json_read_other(result, object);
	row = result_append(result, NULL);
	return get_key(result, member(object, "key"), row->keys) ?:
	       get_figures(result, row, object);
}

int json_read_open(struct result *result, struct json_object *object)
{
	uint64_t age = 0;

	if (!member(object, "age"))
		return fail("an open wait has no \"age\"");
	return json_get_count(object, "age", &age) ?:
	       get_saved(result_add_open(result, age), member(object, "key"));
}

int json_read_snapshot(struct result *result, struct json_object *object)
{
	result->snapshot = must_zalloc(1, sizeof(*result->snapshot));
	result->snapshot->tracked.variable = must_copy("");
	if (get_tracked(&result->snapshot->tracked, object))
		return -1;
	return get_key(result, member(object, "key"), result->snapshot->key);
}
