// SPDX-License-Identifier: GPL-2.0
/* The steps of an explanation, from JSON. */
#include <inttypes.h>
#include <json.h>

#include "read/parse.h"
#include "util/error.h"
#include "util/util.h"

/* Leaves *@frames alone if the member is absent. */
static int get_frames(struct json_object *object, const char *name, char **frames)
{
	struct json_object *list = json_object_object_get(object, name);
	struct cell cell = {};
	int status;

	if (!list)
		return 0;
	if (!json_object_is_type(list, json_type_array))
		return fail("\"%s\" is not a list of frames", name);
	status = json_get_stack(list, name, &cell);
	*frames = must_copy(cell.text);
	cell_clear(&cell);
	return status;
}

static int check_step(const struct explanation *so_far, const struct explanation_step *step)
{
	uint64_t deepest = so_far->nr_steps ? so_far->steps[so_far->nr_steps - 1].depth + 1 : 0;

	if (!step->state)
		return fail("a step of \"explanation\" has no \"state\"");
	if (step->depth > deepest || step->depth > EXPLANATION_MAX_DEPTH)
		return fail("a step of \"explanation\" cannot have the depth %" PRIu64 " here",
			    step->depth);
	if (!step->depth && so_far->latency + step->time < step->time)
		return fail("the steps of \"explanation\" add up to more than 64 bits");
	return 0;
}

/* A step's start follows from the steps before it, so it is not read. */
int json_read_step(struct result *result, struct json_object *object)
{
	autofree char *comm = NULL, *state = NULL, *wait = NULL, *culprit = NULL;
	autofree char *stack = NULL, *user_stack = NULL, *user_source = NULL;
	struct explanation_step step = {};

	if (json_get_count(object, "time", &step.time) ||
	    json_get_count(object, "depth", &step.depth) ||
	    json_get_count(object, "pid", &step.pid) ||
	    json_get_count(object, "culprit_pid", &step.culprit_pid) ||
	    json_get_text(object, "comm", &comm) ||
	    json_get_text(object, "state", &state) ||
	    json_get_text(object, "wait", &wait) ||
	    json_get_text(object, "culprit", &culprit) ||
	    get_frames(object, "stack", &stack) ||
	    get_frames(object, "user_stack", &user_stack) ||
	    get_frames(object, "user_source", &user_source))
		return -1;
	step.comm = comm;
	step.state = state;
	step.wait = wait;
	step.culprit = culprit;
	step.stack = stack;
	step.user_stack = user_stack;
	step.user_source = user_source;
	result->explanation = result->explanation ?: explanation_new();
	if (check_step(result->explanation, &step))
		return -1;
	explanation_add(result->explanation, &step);
	return 0;
}
