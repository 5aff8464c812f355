// SPDX-License-Identifier: GPL-2.0
/*
 * The columns of a result in JSON. A saved result lists them. The kernel's JSON
 * has its trigger, and a result that a script wrote may have only its rows.
 */
#include <json.h>

#include "read/parse.h"
#include "result/schema.h"
#include "util/error.h"
#include "util/util.h"

static unsigned int flag_called(const char *name)
{
	for (unsigned int bit = 0; name && json_flag_names[bit]; bit++)
		if (!strcmp(name, json_flag_names[bit]))
			return 1U << bit;
	return 0;
}

/* Is the member @name of @object, like "size.high", only more about another? */
bool json_is_companion(struct json_object *object, const char *name)
{
	const char *dot = strrchr(name, '.');
	char *owner;
	bool found;

	if (!dot || !(flag_called(dot + 1) || !strcmp(dot, ".high") || !strcmp(dot, ".label")))
		return false;
	owner = must(strndup(name, dot - name));
	found = json_object_object_get_ex(object, owner, NULL);
	free(owner);
	return found;
}

static int add_column(struct result *result, bool key, const char *name, unsigned int flags)
{
	if (key ? result->nr_keys == RESULT_MAX_KEYS :
		  result->nr_values + result->nr_dists == RESULT_MAX_VALUES)
		return fail("more than %d keys or %d values", RESULT_MAX_KEYS, RESULT_MAX_VALUES);
	if (key)
		result_add_key(result, name, flags);
	else
		result_add_value(result, name, flags);
	return 0;
}

/*
 * A latency has its first values from the start. Further ones are members of each row, so
 * they cannot have the name of another member, and there is only one distribution.
 */
static bool latency_takes(const struct result *result, const char *name)
{
	static const char *const members[] = {
		"key", "other", "count", "share", "worst", "buckets",
	};

	for (size_t i = 0; i < countof(members); i++)
		if (!strcmp(name, members[i]))
			return false;
	return result_find_value(result, name) < 0 && !strstr(name, ".dist");
}

static int read_listed(struct result *result, bool key, struct json_object *list)
{
	if (!json_object_is_type(list, json_type_array))
		return fail("\"columns\" lacks its list of keys or of values");
	for (size_t i = 0; i < json_object_array_length(list); i++) {
		struct json_object *column = json_object_array_get_idx(list, i);
		struct json_object *name = json_object_object_get(column, "name");
		struct json_object *show = json_object_object_get(column, "show");
		bool listed = json_object_is_type(show, json_type_array);
		unsigned int flags = 0;

		if (!json_object_is_type(name, json_type_string))
			return fail("a column has no \"name\"");
		for (size_t k = 0; listed && k < json_object_array_length(show); k++) {
			struct json_object *flag = json_object_array_get_idx(show, k);

			flags |= flag_called(json_object_get_string(flag));
		}
		if (!key && result->kind == RESULT_LATENCY &&
		    !latency_takes(result, json_object_get_string(name)))
			continue;
		if (add_column(result, key, json_object_get_string(name), flags))
			return -1;
	}
	return 0;
}

static int read_lists(struct result *result, struct json_object *columns)
{
	struct json_object *values = json_object_object_get(columns, "values");
	struct json_object *dists = json_object_object_get(columns, "distributions");

	if (read_listed(result, true, json_object_object_get(columns, "keys")))
		return -1;
	if ((values || result->kind != RESULT_LATENCY) && read_listed(result, false, values))
		return -1;
	return dists ? read_listed(result, false, dists) : 0;
}

static bool has_all(struct json_object *object, const struct column *columns, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		if (!json_object_object_get_ex(object, columns[i].name, NULL))
			return false;
	return true;
}

/* A column for each member, shown as the column of that name in @model is. */
static int read_members(struct result *result, bool key, struct json_object *object,
			const struct result *model)
{
	const struct column *columns = key ? model->keys : model->values;
	size_t nr = key ? model->nr_keys : model->nr_values, nr_dists = key ? 0 : model->nr_dists;
	struct json_object_iter member;

	if (!json_object_is_type(object, json_type_object))
		return 0;
	/* The order of members means nothing, so the trigger's is taken where it fits. */
	if (nr && has_all(object, columns, nr) && has_all(object, model->dists, nr_dists)) {
		for (size_t i = 0; i < nr; i++)
			add_column(result, key, columns[i].name, columns[i].flags);
		for (size_t i = 0; i < nr_dists; i++)
			add_column(result, key, model->dists[i].name, model->dists[i].flags);
		return 0;
	}
	json_object_object_foreachC(object, member) {
		int i = (key ? result_find_key : result_find_value)(model, member.key);

		if (key && json_is_companion(object, member.key))
			continue;
		/* A row may call a key otherwise than the trigger does. */
		if (key && i < 0 && result->nr_keys < model->nr_keys)
			i = result->nr_keys;
		if (add_column(result, key, member.key, i < 0 ? 0 : columns[i].flags))
			return -1;
	}
	return 0;
}

static int read_from_row(struct result *result, struct json_object *row, struct result *model)
{
	struct layout layout = {};
	int status = model->trigger ? layout_read(&layout, model) : 0;

	free(layout.storage);
	if (status || read_members(result, true, json_object_object_get(row, "key"), model))
		return -1;
	if (model->trigger && result->nr_keys != model->nr_keys)
		return fail("the trigger has %zu keys, and the row %zu", model->nr_keys,
			    result->nr_keys);
	if (result->kind == RESULT_LATENCY)
		return 0;
	return read_members(result, false, json_object_object_get(row, "values"), model);
}

/**
 * json_read_columns() - give a result its columns
 * @result: has its trigger, if any
 * @head: the result's members
 * @row: its first row, or NULL
 *
 * Return: 0 or -1.
 */
int json_read_columns(struct result *result, struct json_object *head, struct json_object *row)
{
	struct json_object *columns = json_object_object_get(head, "columns");
	bool latency = result->kind == RESULT_LATENCY;
	struct layout layout = {};
	struct result *model;
	int status;

	result->no_counts = json_object_get_boolean(json_object_object_get(head, "nohitcount"));
	if (columns)
		return read_lists(result, columns);
	if (!row) {
		status = result->trigger && !latency ? layout_read(&layout, result) : 0;
		free(layout.storage);
		return status;
	}
	model = result_new(RESULT_HIST, NULL);
	model->trigger = must_copy(result->trigger);
	status = read_from_row(result, row, model);
	result_free(model);
	return status;
}
