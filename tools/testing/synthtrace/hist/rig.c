// SPDX-License-Identifier: GPL-2.0
/* Commands and reads that fail the running test where they go wrong */
#include "rig.h"

static struct json_object *seen;

void command(struct hist_site *site, const char *format, ...)
{
	char line[2 * HIST_MAX_COMMAND];
	struct hist_error error;
	va_list args;
	int err;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	err = world_write(site, line, &error);
	if (err)
		assert_string_equal(line, *error.why);
	assert_int_equal(err, 0);
}

/* The message has @why in it, and nothing is left behind. */
void refuse(struct hist_site *site, const char *line, int code, const char *why)
{
	char *before = world_triggers(), *after;
	size_t blocks = shim_heap.blocks;
	struct hist_error error;
	int err = world_write(site, line, &error);

	if (!err)
		assert_string_equal(line, "is refused");
	if (!strstr(*error.why, why))
		assert_string_equal(*error.why, why);
	assert_int_equal(-err, code);
	assert_int_equal(shim_heap.blocks, blocks);
	after = world_triggers();
	assert_string_equal(before, after);
	free(before);
	free(after);
}

static void keep(char *text)
{
	struct json_tokener *tokener = json_tokener_new();

	assert_non_null(text);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	json_object_put(seen);
	seen = json_tokener_parse_ex(tokener, text, strcspn(text, "\n"));
	if (!seen)
		assert_string_equal(text, "is JSON");
	json_tokener_free(tokener);
	free(text);
}

void look(struct hist_site *site)
{
	keep(world_read(site, true, false));
}

void drain(struct hist_site *site)
{
	keep(world_read(site, true, true));
}

void look_at_starts(struct hist_site *site)
{
	keep(world_waiting(site));
}

struct json_object *member(const char *pointer, ...)
{
	struct json_object *found = NULL;
	char path[128];
	va_list args;

	va_start(args, pointer);
	vsnprintf(path, sizeof(path), pointer, args);
	va_end(args);
	if (json_pointer_get(seen, path, &found))
		assert_string_equal(path, json_object_to_json_string(seen));
	return found;
}

/* A negative number comes as its two's complement. */
u64 number_in(struct json_object *number)
{
	s64 value = json_object_get_int64(number);

	assert_true(json_object_is_type(number, json_type_int));
	return value < 0 ? value : json_object_get_uint64(number);
}

struct json_object *row_or_other(size_t index)
{
	size_t rows = json_object_array_length(member("/rows"));

	if (index < rows)
		return json_object_array_get_idx(member("/rows"), index);
	return index == rows ? json_object_object_get(seen, "other") : NULL;
}

struct json_object *inside(struct json_object *object, const char *pointer)
{
	struct json_object *found = NULL;

	if (json_pointer_get(object, pointer, &found))
		assert_string_equal(pointer, json_object_to_json_string(object));
	return found;
}

/* Adds up the counts of a .dist value. */
u64 events_in(struct json_object *distribution)
{
	u64 events = 0;

	for (size_t i = 0; i < json_object_array_length(distribution); i++) {
		struct json_object *bucket = json_object_array_get_idx(distribution, i);

		events += number_in(json_object_array_get_idx(bucket, 2));
	}
	return events;
}

void assert_prints(struct hist_site *site, const char *piece)
{
	char *text = world_read(site, false, false);

	if (!strstr(text, piece))
		assert_string_equal(text, piece);
	free(text);
}

/* $SEED picks another series of random numbers. */
int rig_setup(void **state)
{
	srand48(strtol(getenv("SEED") ?: "1", NULL, 0));
	return 0;
}

int rig_teardown(void **state)
{
	json_object_put(seen);
	seen = NULL;
	shim_interrupt = NULL;
	shim_cpu = 0;
	shim_heap.failing = 0;
	world_reset();
	return 0;
}
