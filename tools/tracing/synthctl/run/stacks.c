// SPDX-License-Identifier: GPL-2.0
/* A stack is named as soon as it is read, and a waiting start may need that name much later. */
#include <errno.h>
#include <json.h>
#include <search.h>
#include <signal.h>
#include <sys/param.h>

#include "engine/engine.h"
#include "plan/stacks.h"
#include "run/clock.h"
#include "run/stacks.h"
#include "system/mappings.h"
#include "system/user_frames.h"
#include "system/user_symbols.h"

#define FRAME_LOST "[lost]"

/* What belongs to a process that has ended is kept this long, for the waits that outlive it. */
#define GRACE_NS	(60 * NS_PER_SECOND)

/* Beyond this many, a user stack that has not been used for that long is forgotten too. */
#define MANY_STACKS	262144

/**
 * struct known_stack - a stack with its names
 * @id: the engine's number for it
 * @frames: as in a cell
 * @pid: its process, or 0 if it is all in the kernel
 * @used: when it was last read or asked for
 * @from: its user frames have the names that hold from this time
 * @until: to this one
 */
struct known_stack {
	uint64_t id;
	char *frames;
	pid_t pid;
	uint64_t used, from, until;
};

static void *by_id;
static struct known_stack **stacks;
static size_t nr_stacks;

static bool is_started, has_lost, were_refused;
static uint64_t refused, read_at_time, tidied;

/* When the latest drain of the rows began, and the one before. */
static uint64_t rows_drained, rows_drained_before;

int stacks_begin(const struct measurement *m)
{
	if (!stacks_are_used(m))
		return 0;
	if (stacks_reach_users(m) && !engine->is_recorded &&
	    user_symbols_start(m->options->debuginfod))
		return -1;
	is_started = true;
	return engine_append(m->plan.folder, STACKS_FILE, "start");
}

void stacks_end(void)
{
	if (is_started)
		user_symbols_stop();
}

static int compare_ids(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static struct known_stack *find(uint64_t id)
{
	struct known_stack **found = tfind(&id, &by_id, compare_ids);

	return found ? *found : NULL;
}

static struct known_stack *add(uint64_t id)
{
	struct known_stack *stack = must_zalloc(1, sizeof(*stack));

	stack->id = id;
	must(tsearch(stack, &by_id, compare_ids));
	stacks = must_grow(stacks, nr_stacks, sizeof(struct known_stack *));
	stacks[nr_stacks++] = stack;
	return stack;
}

static uint64_t number(struct json_object *object, const char *name)
{
	return json_object_get_uint64(json_object_object_get(object, name));
}

/* Returns element @i of the list @name, or NULL past its end. */
static struct json_object *element(struct json_object *object, const char *name, size_t i)
{
	struct json_object *list = json_object_object_get(object, name);

	return json_object_is_type(list, json_type_array) ? json_object_array_get_idx(list, i) :
							    NULL;
}

static int64_t half(struct json_object *pair, size_t i)
{
	return json_object_is_type(pair, json_type_array) ?
		json_object_get_int64(json_object_array_get_idx(pair, i)) : INT64_MAX - 1;
}

/* The stack of a kretprobe event begins with the code that catches the return. */
static bool catches_return(struct json_object *frame)
{
	const char *name = json_object_get_string(frame);

	return frame && (strstr(name, "kretprobe") || strstr(name, "rethook"));
}

static void write_kernel(FILE *out, struct json_object *part)
{
	struct json_object *frame;
	size_t i = 0;

	while (catches_return(element(part, "frames", i)))
		i++;
	for (; (frame = element(part, "frames", i)); i++)
		fprintf(out, "%s\n", json_object_get_string(frame));
	if (number(part, "is_cut"))
		fputs(FRAME_TRUNCATED "\n", out);
}

/*
 * The stacks are read after the rows. A use between the two is in one reading of the stacks and
 * in the next of the rows, so the names from that next reading must hold for it too.
 */
static void note_use(struct known_stack *stack, struct json_object *part)
{
	if (stack->until && stack->until >= rows_drained_before)
		stack->from = MAX(stack->from, rows_drained_before);
	else
		stack->from = number(part, "from");
	stack->until = number(part, "until");
}

static void write_user(FILE *out, const struct known_stack *known, struct json_object *part)
{
	struct walked_stack stack = {
		number(part, "pid"), known->from, known->until,
		number(part, "is_cut"), .link = json_object_get_uint64(element(part, "link", 0)),
	};
	struct json_object *item;

	while (stack.nr_frames < WALKED_FRAMES && (item = element(part, "frames", stack.nr_frames)))
		stack.frames[stack.nr_frames++] = json_object_get_uint64(item);
	for (size_t i = 0; (item = element(part, "returns", i)); i++)
		if ((uint64_t)half(item, 0) < countof(stack.returns))
			stack.returns[half(item, 0)] = half(item, 1);
	for (size_t i = 0; (item = element(part, "pointers", i)); i++)
		if ((uint64_t)half(item, 0) + 1 < countof(stack.pointers))
			stack.pointers[half(item, 0) + 1] = half(item, 1) + 1;
	user_frames_write(out, &stack);
}

/* A user stack comes again whenever it has been used, since its addresses may mean other code. */
static void learn(struct json_object *line)
{
	struct json_object *user = json_object_object_get(line, "user");
	struct known_stack *stack = find(number(line, "id")) ?: add(number(line, "id"));
	size_t size;
	FILE *out;

	free(stack->frames);
	out = must(open_memstream(&stack->frames, &size));
	write_kernel(out, json_object_object_get(line, "kernel"));
	if (user) {
		note_use(stack, user);
		write_user(out, stack, user);
	}
	fclose(out);
	must(stack->frames);
	stack->frames[size - !!size] = '\0';
	stack->pid = number(user, "pid");
	stack->used = read_at_time;
}

static bool is_stale(const struct known_stack *stack)
{
	return stack->pid && stack->used + GRACE_NS < read_at_time &&
	       (nr_stacks > MANY_STACKS || (kill(stack->pid, 0) && errno == ESRCH));
}

static void forget_stale(const struct measurement *m)
{
	size_t kept = 0;

	for (size_t i = 0; i < nr_stacks; i++) {
		if (!is_stale(stacks[i])) {
			stacks[kept++] = stacks[i];
			continue;
		}
		tdelete(stacks[i], &by_id, compare_ids);
		free(stacks[i]->frames);
		free(stacks[i]);
	}
	nr_stacks = kept;
	/* The worst sample may be of any age. */
	if (!m->options->explain)
		mappings_forget(read_at_time - GRACE_NS);
	tidied = read_at_time;
}

/* The rows that have the ids are about to be drained. */
void stacks_expect_rows(void)
{
	rows_drained_before = rows_drained;
	rows_drained = clock_ns(CLOCK_MONOTONIC);
}

/* The first line is about the store. A drain that could not be read is read the next time. */
void stacks_read(const struct measurement *m)
{
	autofree char *path = NULL, *text = NULL;
	static bool is_drained;
	char *rest, *line;

	if (!is_started || (!is_drained && engine_append(m->plan.folder, STACKS_FILE, "drain")))
		return;
	path = must_format("%s" STACKS_FILE, m->plan.folder);
	text = engine_read(path);
	is_drained = !text;
	if (!text)
		return;
	read_at_time = clock_ns(CLOCK_MONOTONIC);
	for (rest = text; (line = strsep(&rest, "\n")) && *line;) {
		struct json_object *object = json_tokener_parse(line);

		if (line == text) {
			were_refused = number(object, "refused") > refused;
			refused = number(object, "refused");
		} else if (object) {
			learn(object);
		}
		json_object_put(object);
	}
	if (read_at_time > tidied + GRACE_NS)
		forget_stale(m);
}

struct cell stack_of_id(uint64_t id)
{
	struct known_stack *stack = find(id);

	if (!id)
		return cell_stack("");
	has_lost |= !stack;
	if (stack)
		stack->used = read_at_time;
	return cell_stack(stack ? stack->frames : FRAME_LOST);
}

bool stack_is_in_program(uint64_t id)
{
	return find(id) && find(id)->pid;
}

void stacks_add_notes(struct result *result)
{
	if (has_lost)
		result_add_note(result,
				"some stacks could not be kept, and are shown as " FRAME_LOST);
	has_lost = false;
	for (const char *note; is_started && (note = user_symbols_next_note());)
		result_add_note(result, note);
}

bool stacks_were_refused(void)
{
	return were_refused;
}
