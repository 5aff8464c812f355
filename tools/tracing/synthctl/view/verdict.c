// SPDX-License-Identifier: GPL-2.0
/*
 * The verdict is about the threads of one name in one state: those that lost the most time to it,
 * not counting the time in which they were idle. Only if that is little is idleness the verdict.
 *
 * Two things are looked at more closely. All stages of a pipeline wait for the slowest, so the
 * verdict moves on to that. And a limit makes its threads lose time in other states too, as when
 * they read again what was reclaimed, so it is named even if its own share is not the largest.
 */
#include <math.h>

#include "result/human.h"
#include "result/states.h"
#include "util/util.h"
#include "view/verdict.h"

/* Time that is not idle is worth a verdict from this part of the run on. */
#define NOTABLE		0.1
#define NEARLY_ALL	0.9
#define MOST		0.5

/* A limit is named from this part of its threads' busy time on. */
#define NOTABLE_LIMIT	0.05
#define MAX_STAGES	32

/**
 * struct wording - how to speak of one state
 * @state: its name
 * @does: what a thread's time does in it
 * @link: the word before a culprit
 * @next: the arguments with which synthctl tells more
 * @passes_on: how a thread waits for its culprit, if the verdict is to move on to that; or NULL
 * @is_limit: a limit is the cause
 */
static const struct wording {
	const char *state, *does, *link, *next, *passes_on;
	bool is_limit;
} wordings[] = {
	{ "running", "runs on a CPU", NULL, "why --by user_stack,stack" },
	{ "interrupted", "is taken by interrupts", "by", "latency irq" },
	{ "runnable", "waits for a CPU", "behind", "latency runq" },
	{ "throttled", "is throttled by a CPU quota", "that of", "latency runq", .is_limit = true },
	{ "disk", "waits for the disk", "for", "latency block" },
	{ "lock", "waits for a lock", "released by", "why --by user_stack,waker_stack" },
	{ "network", "waits for the network", "for", "why --by syscall,culprit_pid" },
	{ "pipe", "waits for a pipe", "for", "why --by wait,culprit_pid", "on a pipe" },
	{ "child", "waits for a child", "for", "why --by culprit_pid", "as its child" },
	{ "memory", "is short of memory", "under the limit of", "latency reclaim", NULL, true },
	{ "sleep", "sleeps until a timer wakes it", NULL, "why --by syscall" },
	{ "stopped", "is stopped or frozen", NULL, "why --by stack" },
	{ "unknown", "is not known, since events were lost", NULL, "why --engine module" },
	{ NULL, "waits for something else", "woken by", "why --by stack,waker_stack" },
};

enum { COMM, STATE, CULPRIT, NR_KEYS };

/**
 * struct sums - the rows of a view, added up by their first one, two and three keys
 * @by: the three results
 * @idle: the index of that value
 * @counts_idle: the verdict is about all time, and not only that which is not idle
 */
struct sums {
	struct result *by[NR_KEYS];
	int idle;
	bool counts_idle;
};

static double total_of(const struct row *row)
{
	return num_double(row->values[LATENCY_TOTAL].num);
}

static double weight_of(const struct sums *sums, const struct row *row)
{
	return total_of(row) - (sums->counts_idle ? 0 : num_double(row->values[sums->idle].num));
}

/* Returns the heaviest row of @sums->by[@key] whose keys before that one are @before, if given. */
static const struct row *heaviest(const struct sums *sums, int key, const struct cell *before)
{
	const struct result *result = sums->by[key];
	const struct row *best = NULL;

	for (size_t i = 0; result && i < result->nr_rows; i++) {
		const struct row *row = result->rows[i];

		if (row->is_other || (before && cell_compare(&row->keys[COMM], &before[COMM])) ||
		    (key == CULPRIT && cell_compare(&row->keys[STATE], &before[STATE])))
			continue;
		if (!best || weight_of(sums, row) > weight_of(sums, best))
			best = row;
	}
	return best;
}

static const char *text_of(const struct row *row, int key)
{
	return row->keys[key].text ?: "";
}

static const struct wording *wording_of(const struct row *row)
{
	const struct wording *wording = wordings;

	while (wording->state && strcmp(wording->state, text_of(row, STATE)))
		wording++;
	return wording;
}

/* Many tasks may have one name, so this is the pid of the one behind the longest stretch. */
static void put_pid(FILE *out, const struct row *row)
{
	char digits[NUM_TEXT_SIZE];

	for (size_t i = 0; row->tracked && i < row->tracked->nr_saved; i++)
		if (!strcmp(row->tracked->saved[i].name, SAVED_CULPRIT_PID))
			fprintf(out, " (pid %s)",
				num_text(row->tracked->saved[i].cell.num, digits));
}

static void put_culprit(FILE *out, const struct sums *sums, const struct row *state)
{
	const struct row *row = heaviest(sums, CULPRIT, state->keys);
	const char *link = wording_of(state)->link;
	double part;

	if (!row || !link || !*text_of(row, CULPRIT) || weight_of(sums, state) <= 0)
		return;
	part = weight_of(sums, row) / weight_of(sums, state);
	if (part > MOST)
		fputs(part > NEARLY_ALL ? ", nearly all" : ", mostly", out);
	else
		fprintf(out, ", %.0f%% of that", 100 * part);
	fprintf(out, " %s %s", link, text_of(row, CULPRIT));
	put_pid(out, row);
}

/* A pool of idle threads would make any share of its whole time look small. */
static void put_share(FILE *out, const struct sums *sums, const struct row *state, bool is_first)
{
	const struct row *all = result_find(sums->by[COMM], state->keys);
	bool is_diluted = weight_of(sums, all) < MOST * total_of(all);
	double whole = is_diluted ? weight_of(sums, all) : total_of(all);

	fprintf(out, "%.0f%% ", whole > 0 ? 100 * weight_of(sums, state) / whole : 0);
	if (is_first)
		fputs(is_diluted ? "of its busy time " : "of its time ", out);
	fputs(wording_of(state)->does, out);
	put_culprit(out, sums, state);
}

/*
 * Returns the state that takes most of the time of the task for which @state mostly waits, or NULL.
 * If that is an idle one, @sums counts idle time from then on.
 */
static const struct row *next_stage(struct sums *sums, const struct row *state, uint64_t duration)
{
	const struct row *culprit = heaviest(sums, CULPRIT, state->keys), *next;
	double waited = weight_of(sums, state);
	struct sums theirs = *sums;

	if (!wording_of(state)->passes_on || !culprit || weight_of(sums, culprit) <= MOST * waited)
		return NULL;
	for (int counts_idle = 0; counts_idle <= 1; counts_idle++) {
		theirs.counts_idle = counts_idle;
		next = heaviest(&theirs, STATE, &culprit->keys[CULPRIT]);
		if (next && weight_of(&theirs, next) > MOST * fmin(waited, (double)duration)) {
			*sums = theirs;
			return next;
		}
	}
	return NULL;
}

/* Moves @state on to the last stage, and returns the one before. In a circle none is the last. */
static const struct row *find_last_stage(struct sums *sums, const struct row **state,
					 uint64_t duration)
{
	const struct row *waiter = NULL, *stage = *state;
	struct sums walked = *sums;

	for (int stages = 0; stages < MAX_STAGES; stages++) {
		const struct row *next = next_stage(&walked, stage, duration);

		if (!next) {
			*sums = walked;
			*state = stage;
			return waiter;
		}
		waiter = stage;
		stage = next;
	}
	return NULL;
}

/* Returns the greatest limit that holds back the threads of @state, unless that is one. */
static const struct row *find_limit(const struct sums *sums, const struct row *state)
{
	double least = NOTABLE_LIMIT * weight_of(sums, result_find(sums->by[COMM], state->keys));
	const struct result *states = sums->by[STATE];
	const struct row *limit = NULL;

	for (size_t i = 0; !wording_of(state)->is_limit && i < states->nr_rows; i++) {
		const struct row *row = states->rows[i];

		if (row->is_other || cell_compare(&row->keys[COMM], &state->keys[COMM]) ||
		    !wording_of(row)->is_limit || weight_of(sums, row) <= least)
			continue;
		limit = row;
		least = weight_of(sums, row);
	}
	return limit;
}

static char *sentence(struct sums *sums, uint64_t duration)
{
	const struct row *state = heaviest(sums, STATE, NULL), *waiter, *limit;
	bool may_be_idle;
	char *text;
	size_t size;
	FILE *out;

	if (!state)
		return NULL;
	may_be_idle = weight_of(sums, state) <= NOTABLE * (double)duration;
	if (may_be_idle) {
		sums->counts_idle = true;
		state = heaviest(sums, STATE, NULL);
	}
	waiter = find_last_stage(sums, &state, duration);
	limit = find_limit(sums, state);
	out = must(open_memstream(&text, &size));
	fprintf(out, "%s: ", text_of(state, COMM));
	put_share(out, sums, state, true);
	if (limit) {
		fputs(", and ", out);
		put_share(out, sums, limit, false);
	}
	if (waiter)
		fprintf(out, ", while %s waits for it %s", text_of(waiter, COMM),
			wording_of(waiter)->passes_on);
	else if (may_be_idle && num_double(state->values[sums->idle].num) > MOST * total_of(state))
		fputs(", and may just be idle", out);
	fprintf(out, ". Next, on the same tasks: synthctl %s", wording_of(limit ?: state)->next);
	fclose(out);
	return text;
}

char *verdict_of(const struct view *view)
{
	static const char *const names[NR_KEYS] = { KEY_COMM, KEY_STATE, KEY_CULPRIT };
	const struct result *result = view->result;
	struct sums sums = { .idle = result_find_value(result, VALUE_IDLE) };
	size_t keys[NR_KEYS];
	char *text;

	if (!result_has_states(result) || sums.idle < 0)
		return NULL;
	for (int i = 0; i < NR_KEYS && result_find_key(result, names[i]) >= 0; i++) {
		keys[i] = result_find_key(result, names[i]);
		sums.by[i] = view_regroup(view, keys, i + 1);
	}
	text = sentence(&sums, result->duration_ns);
	for (int i = 0; i < NR_KEYS; i++)
		result_free(sums.by[i]);
	return text;
}
