// SPDX-License-Identifier: GPL-2.0
/* Reads the waiting starts from the file hist_waiting, and keeps the oldest. */
#include <json.h>
#include <sys/param.h>
#include <unistd.h>

#include "engine/engine.h"
#include "run/calls.h"
#include "run/cells.h"
#include "run/clock.h"
#include "run/open.h"
#include "run/stacks.h"

struct wait {
	uint64_t age;
	struct json_object *variables;
};

/* @reference is a variable with its '$'. */
static struct json_object *variable(struct json_object *variables, const char *reference)
{
	return json_object_object_get(variables, reference + 1);
}

static int64_t number(struct json_object *variables, const char *reference)
{
	return json_object_get_int64(variable(variables, reference));
}

/* The line of the trigger that keeps the starts; NULL if it cannot be read. */
static struct json_object *read_starts(const struct plan *plan)
{
	autofree char *path = NULL, *text = NULL;
	const struct planned_hist *store = plan->hists;
	char *rest;

	while (!store->is_start || store->is_twin)
		store++;
	path = must_format("%sevents/%s/%s/hist_waiting", plan->folder, store->event->system,
			   store->event->name);
	text = engine_read(path);
	rest = text;
	for (const struct planned_hist *hist = plan->hists; hist < store; hist++)
		if (!strcmp(hist->event->name, store->event->name) &&
		    !strcmp(hist->event->system, store->event->system))
			strsep(&rest, "\n");
	return rest ? json_tokener_parse(strsep(&rest, "\n")) : NULL;
}

static void save_variable(const struct measurement *m, struct tracked *open,
			  const struct column_source *source, struct json_object *value)
{
	autofree char *frames = NULL;
	struct cell cell = cell_number(num_uint(json_object_get_uint64(value)));

	if (json_object_is_type(value, json_type_string)) {
		cell = cell_string(json_object_get_string(value));
	} else if (json_object_is_type(value, json_type_array)) {
		for (size_t i = 0; i < json_object_array_length(value); i++) {
			autofree char *inner = frames;
			struct json_object *frame = json_object_array_get_idx(value, i);

			frames = must_format("%s%s%s", inner ?: "", inner ? "\n" : "",
					     json_object_get_string(frame));
		}
		cell = cell_stack(frames ?: "");
	} else if (source->field.is_signed) {
		cell = cell_number(num_int(json_object_get_int64(value)));
	}
	/* A task that our pid namespace does not have is not in its /proc either. */
	if (source->naming < NAME_TASK_COMM || (int64_t)cell.num.bits > 0)
		save_shown(m, open, source, cell);
}

/* The thread that made a start; 0 or less if that is not known. */
static pid_t task_of(const struct open_waits *about, struct json_object *variables)
{
	for (size_t i = 0; i < about->columns.nr; i++)
		if (about->columns.at[i].naming == NAME_TASK_COMM)
			return number(variables, about->columns.at[i].variable);
	return 0;
}

static struct json_object *variables_of(struct json_object *starts, size_t i)
{
	struct json_object *start = json_object_array_get_idx(starts, i);
	struct json_object *variables = json_object_object_get(start, "vars");
	struct json_object_iterator key =
		json_object_iter_begin(json_object_object_get(start, "key"));

	json_object_object_add(variables, &FIRST_KEY[1],
			       json_object_get(json_object_iter_peek_value(&key)));
	return variables;
}

static struct call as_call(const struct open_waits *about, struct json_object *variables)
{
	return (struct call){
		task_of(about, variables), number(variables, about->since),
		about->frame ? number(variables, about->frame) : 0,
	};
}

/* One that has just returned is among them too, but will not be in the next list of starts. */
static struct calls find_ended_calls(const struct measurement *m)
{
	struct json_object *line = m->open.are_calls ? read_starts(&m->plan) : NULL, *starts;
	struct calls calls = {};

	if (json_object_object_get_ex(line, "starts", &starts)) {
		calls.at = must_zalloc(json_object_array_length(starts), sizeof(*calls.at));
		for (; calls.nr < json_object_array_length(starts); calls.nr++)
			calls.at[calls.nr] = as_call(&m->open, variables_of(starts, calls.nr));
		calls_keep_ended(&calls);
	}
	json_object_put(line);
	return calls;
}

/* Is 0 or less for a wait that has not begun, such as a timer that is not yet due. */
static int64_t age_of(const struct open_waits *about, struct json_object *variables, uint64_t now,
		      uint64_t monotonic)
{
	int64_t age = now - number(variables, about->since);

	return about->due ? MIN(age, (int64_t)(monotonic - number(variables, about->due))) : age;
}

static int oldest_first(const void *left, const void *right)
{
	const struct wait *a = left, *b = right;

	return (a->age < b->age) - (a->age > b->age);
}

/* @last tells that @result is the last of the run. */
void open_waits_add(const struct measurement *m, struct result *result, bool last)
{
	const struct open_waits *about = &m->open;
	struct calls ended = find_ended_calls(m);
	uint64_t monotonic = now(), time;
	struct json_object *line, *starts;
	autofree struct wait *waits = NULL;
	size_t nr = 0;

	/* When a timer is due is a time of CLOCK_MONOTONIC, which a recording need not have. */
	if (!about->since || (about->due && engine->is_recorded && !recording_is_monotonic()))
		return;
	line = read_starts(&m->plan);
	if (!json_object_object_get_ex(line, "starts", &starts)) {
		result_add_note(result, "the waits that have not ended could not be read");
		json_object_put(line);
		free(ended.at);
		return;
	}
	stacks_read(m);
	result->waiting = json_object_array_length(starts);
	time = json_object_get_uint64(json_object_object_get(line, "now"));
	waits = must_zalloc(json_object_array_length(starts), sizeof(*waits));
	for (size_t i = 0; i < json_object_array_length(starts); i++) {
		struct json_object *variables = variables_of(starts, i);
		int64_t age = age_of(about, variables, time, monotonic);
		pid_t task = task_of(about, variables);

		/* The kernel counts the returns that a kprobe misses, but not a uprobe's. */
		if (calls_have(&ended, as_call(about, variables)))
			result_lose(result, LOST_MISSED, last && about->frame);
		/* synthctl itself is in the middle of the read that lists the starts. */
		else if (age > 0 && (task != getpid() || engine->is_recorded))
			waits[nr++] = (struct wait){ age, variables };
	}
	free(ended.at);
	qsort(waits, nr, sizeof(*waits), oldest_first);
	for (size_t i = 0; i < MIN(nr, MAX_OPEN_WAITS); i++) {
		struct tracked *open = result_add_open(result, waits[i].age);

		for (size_t c = 0; c < about->columns.nr; c++)
			save_variable(m, open, &about->columns.at[c],
				      variable(waits[i].variables, about->columns.at[c].variable));
	}
	result->nr_open_more = nr - MIN(nr, MAX_OPEN_WAITS);
	json_object_put(line);
}
