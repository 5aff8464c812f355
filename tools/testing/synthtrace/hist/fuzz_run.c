// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles and runs triggers. Each line of the input is a command without its
 * "hist:", after a byte that picks the event and whether it is a removal. Events
 * happen after each. A refusal must leave nothing behind, the JSON must parse, and
 * each trigger must go by its own read-back text.
 */
#include <assert.h>
#include <json-c/json.h>

#include "world/world.h"

#define MAX_LINES 6

static void fire_events(u64 salt)
{
	const u64 numbers[] = { 0, 1, 1000, S64_MIN, U64_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		u64 n = numbers[i], m = numbers[(i + salt) % ARRAY_SIZE(numbers)];
		struct sample event = {
			0, n, n % 3, n, m, n, m, n, m, n, m, "a \"task\"\xff", "thirteen long",
			.path = SAMPLE_LOCATOR(text, n % sizeof(event.text)),
			.stack = SAMPLE_LOCATOR(frames, m % sizeof(event.frames)),
			.frames = { n, m },
		};

		memset(event.wide, 'w', n % (sizeof(event.wide) + 1) ?: sizeof(event.wide));
		memset(event.text, 't', sizeof(event.text));
		shim_cpu = i % nr_cpu_ids;
		world_now += 1500;
		world_fire(start, &event);
		world_fire(end, &event);
		world_fire(other, &event);
	}
}

static void check_json(char *text)
{
	struct json_tokener *tokener = json_tokener_new();

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	for (char *rest = text; rest && *rest;) {
		const char *line = strsep(&rest, "\n");
		struct json_object *object = json_tokener_parse_ex(tokener, line, strlen(line));

		assert(object);
		json_object_put(object);
	}
	json_tokener_free(tokener);
	free(text);
}

static void command(struct hist_site *site, bool remove, const char *text)
{
	char *before = world_triggers(), *after, *line;
	size_t blocks = shim_heap.blocks;
	struct hist_error error;

	if (asprintf(&line, "%s" HIST_PREFIX "%s", remove ? "!" : "", text) < 0)
		abort();
	if (world_write(site, line, &error)) {
		after = world_triggers();
		assert(error.why && error.column <= strlen(error.command));
		assert(!strcmp(before, after) && shim_heap.blocks == blocks);
		free(after);
	}
	free(line);
	free(before);
}

static size_t count_triggers(void)
{
	struct hist_trigger *trigger;
	size_t count = 0;

	list_for_each_entry(trigger, &hist_triggers, node)
		count++;
	return count;
}

static struct hist_trigger *last_unread(void)
{
	struct hist_trigger *trigger;

	list_for_each_entry_reverse(trigger, &hist_triggers, node) {
		if (!trigger->program.hist->readers)
			return trigger;
	}
	return NULL;
}

static void remove_by_read_back(const struct hist_trigger *trigger)
{
	size_t count = count_triggers();
	char *text;

	if (asprintf(&text, "%s%s%s", hist_spec_of(trigger)->text + strlen(HIST_PREFIX),
		     trigger->filter ? " if " : "", trigger->filter ?: "") < 0)
		abort();
	command(trigger->site, true, text);
	assert(count_triggers() < count);
	free(text);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	struct hist_site *sites[] = {
		start, end, other,
		world_define("one u64 u"),
		world_define("two s64 s; char comm[16]"),
		world_define("dyn char path[]; unsigned long stack[]; u8 byte"),
	};
	char *text = strndup(data, size), *rest = text;

	srand48(1);
	world_now = 0;
	shim_heap.available = 4 << 20;
	for (int i = 0; i < MAX_LINES && rest && *rest; i++) {
		size_t choice = *rest++ % (2 * ARRAY_SIZE(sites));

		command(sites[choice % ARRAY_SIZE(sites)], choice >= ARRAY_SIZE(sites),
			strsep(&rest, "\n"));
		fire_events(i);
	}
	for (size_t i = 0; i < ARRAY_SIZE(sites); i++) {
		free(world_read(sites[i], false, false));
		check_json(world_read(sites[i], true, size % 2));
		check_json(world_waiting(sites[i]));
	}
	while (!list_empty(&hist_triggers))
		remove_by_read_back(last_unread());
	world_reset();
	free(text);
	return 0;
}
