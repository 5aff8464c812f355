// SPDX-License-Identifier: GPL-2.0
/*
 * The trails do not last, so the reader's thread finds the path of a sample as soon as that is
 * among the worst so far. A result then gets the path that has its own worst latency.
 */
#include <sys/param.h>

#include "engine/engine.h"
#include "record/layout.h"
#include "run/explain.h"
#include "run/findings.h"
#include "tracefs/owner.h"
#include "user/user.h"
#include "util/error.h"

/* A sample at the border of two intervals may count for either, so a few runners-up are kept. */
#define FINALISTS 4

enum { AT_LATENCY, AT_TASK, AT_DEVICE, NR_PLACES };

/**
 * struct explainer - the worst samples so far
 * @m: the measurement
 * @listener: hears the event "worst"
 * @places: of its fields
 * @is_following: the user engine has been started for this alone
 * @trouble: why there are no user stacks, or NULL
 * @has_stopped: no more samples are wanted; under the reader's lock
 * @since_cut: the worst since the last cut, the greatest first; under the reader's lock
 * @before_cut: those that were there at that cut
 */
struct explainer {
	const struct measurement *m;
	struct listener listener;
	struct place places[NR_PLACES];
	bool is_following;
	const char *trouble;
	bool has_stopped;
	struct finding since_cut[FINALISTS], before_cut[FINALISTS];
};

struct explainer *explainer_new(const struct measurement *m)
{
	struct explainer *explainer;

	if (!m->options->explain)
		return NULL;
	explainer = must_zalloc(1, sizeof(*explainer));
	explainer->m = m;
	return explainer;
}

static int32_t task_to_follow(const struct explainer *explainer, const struct record *end)
{
	enum explained by = explainer->m->explain.by;

	if (by == EXPLAINED_BY_CPU)
		return 0;
	if (by == EXPLAINED_BY_ENDER && !path_ends_in_interrupt(end))
		return ((const struct record_common *)end->data)->pid;
	return (int32_t)place_number(explainer->places[AT_TASK], end);
}

static void hear_worst(void *data, const struct record *end)
{
	struct explainer *explainer = data;
	uint64_t latency = place_number(explainer->places[AT_LATENCY], end);
	struct finding *worst = explainer->since_cut;
	size_t at = FINALISTS - 1;

	if (explainer->has_stopped || latency <= worst[at].latency)
		return;
	finding_clear(&worst[at]);
	for (; at && latency > worst[at - 1].latency; at--)
		worst[at] = worst[at - 1];
	worst[at] = finding_of(end, task_to_follow(explainer, end), latency);
	place_text(explainer->places[AT_DEVICE], end, worst[at].device, sizeof(worst->device));
}

static int set_up(struct explainer *explainer)
{
	autofree char *format = NULL;
	static const char *const fields[NR_PLACES] = { LATENCY, EXPLAINED_TASK, EXPLAINED_DEVICE };
	const struct explain_plan *plan = &explainer->m->explain;

	if (findings_set_up(explainer->m))
		return -1;
	format = engine_read(event_file(plan->worst, "format"));
	if (!format)
		return fail("cannot read the format of %s: %m", event_title(plan->worst));
	layout_find(format, fields, explainer->places, NR_PLACES);
	explainer->listener = (struct listener){
		plan->worst->system, plan->worst->name, .is_passive = true, .hear = hear_worst,
		.data = explainer,
	};
	return 0;
}

/* The listeners of a tracepoint are called in the order in which they came, so ours come first. */
static int follow_threads(struct explainer *explainer)
{
	int status;

	explainer->is_following = true;
	if (engine_user.start(textf("%s" EXPLAIN_SUFFIX, explainer->m->plan.name)))
		return -1;
	reader_lock(user_reader());
	status = reader_listen(user_reader(), &explainer->listener);
	reader_unlock(user_reader());
	return status;
}

/* The steps are right without user stacks too, so the run goes on. */
static void copy_stacks(struct explainer *explainer)
{
	if (!engine->is_recorded && explainer->m->explain.by != EXPLAINED_BY_CPU &&
	    findings_copy_stacks(explainer->m))
		explainer->trouble = textf("the steps have no user stacks: %s", last_error());
}

int explainer_prepare(struct explainer *explainer)
{
	if (!explainer)
		return 0;
	if (set_up(explainer))
		return -1;
	copy_stacks(explainer);
	paths_ask();
	if (!engine_is_inside())
		return follow_threads(explainer);
	user_listen(&explainer->listener);
	return 0;
}

static void clear_all(struct finding *findings)
{
	for (size_t i = 0; i < FINALISTS; i++)
		finding_clear(&findings[i]);
}

void explainer_cut(struct explainer *explainer)
{
	if (!explainer)
		return;
	reader_sync(user_reader());
	reader_lock(user_reader());
	memcpy(explainer->before_cut, explainer->since_cut, sizeof(explainer->before_cut));
	memset(explainer->since_cut, 0, sizeof(explainer->since_cut));
	reader_unlock(user_reader());
}

static uint64_t worst_latency(const struct result *result)
{
	uint64_t worst = 0;

	for (size_t i = 0; i < result->nr_rows; i++)
		if (result->rows[i]->tracked)
			worst = MAX(worst, result->rows[i]->tracked->value.bits);
	return worst;
}

/* Moves the one with @latency to @taken, if there is one. */
static bool take(struct finding *findings, uint64_t latency, struct finding *taken)
{
	for (size_t i = 0; i < FINALISTS; i++) {
		if (findings[i].latency != latency)
			continue;
		*taken = findings[i];
		memmove(&findings[i], &findings[i + 1], (FINALISTS - 1 - i) * sizeof(*findings));
		findings[FINALISTS - 1] = (struct finding){};
		return true;
	}
	return false;
}

void explainer_add(struct explainer *explainer, struct result *result)
{
	uint64_t latency = explainer ? worst_latency(result) : 0;
	struct finding worst = { latency };

	if (!explainer)
		return;
	reader_sync(user_reader());
	reader_lock(user_reader());
	if (latency && !take(explainer->before_cut, latency, &worst))
		take(explainer->since_cut, latency, &worst);
	clear_all(explainer->before_cut);
	reader_unlock(user_reader());
	if (!latency)
		return;
	finding_explain(&worst, explainer->m, result);
	if (explainer->trouble)
		result_add_note(result, explainer->trouble);
	reader_lock(user_reader());
	finding_clear(&worst);
	reader_unlock(user_reader());
}

void explainer_stop(struct explainer *explainer)
{
	if (!explainer)
		return;
	if (user_reader()) {
		reader_lock(user_reader());
		explainer->has_stopped = true;
		clear_all(explainer->since_cut);
		reader_unlock(user_reader());
	}
	if (explainer->is_following)
		engine_user.stop();
	explainer->is_following = false;
	findings_stop_copying();
}
