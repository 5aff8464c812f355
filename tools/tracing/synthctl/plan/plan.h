/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is all that a measurement writes to tracefs, and the histograms that it
 * reads back. Making one changes nothing; it is then carried out, or printed.
 */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "result/result.h"
#include "tracefs/event.h"

#define LOSS(cause) (1U << (cause))

#define MIN_ROWS 128

/**
 * struct step - one write
 * @folder: the instance
 * @file: within it; NULL to make the instance
 * @text: what to append
 * @undo: what takes it back; NULL if it goes with the instance
 * @then_pid: @text and @undo end with the pid of COMMAND if that is the target, else with our own
 */
struct step {
	const char *folder;
	const char *file;
	const char *text;
	const char *undo;
	bool then_pid;
};

enum hist_role {
	ROLE_HELPER,	/* only its losses matter */
	ROLE_SAMPLES,
	ROLE_MINIMA,
	ROLE_NEGATIVE,
};

/**
 * struct planned_hist - a hist trigger
 * @event: which carries it
 * @keys: what follows keys=
 * @clauses: its values, variables and actions
 * @filter: may be NULL
 * @size: rows; 0 for the least
 * @paused: until a switch starts it
 * @then_pid: see &struct step
 * @role: what its rows mean
 * @losses: LOSS() of the counters that mean a missed sample on this table
 * @is_start: it holds the starts that wait for their end
 * @is_reread: its variables are read many times, so one that is displaced counts as evicted
 */
struct planned_hist {
	const struct event *event;
	const char *keys;
	struct words clauses;
	const char *filter;
	unsigned int size;
	bool paused;
	bool then_pid;
	enum hist_role role;
	unsigned int losses;
	bool is_start;
	bool is_reread;
};

/**
 * struct plan - the steps of one measurement
 * @name: of its instance, and the start of every global name that it takes
 * @folder: of that instance
 * @steps: in order
 * @nr_steps: how many
 * @hists: in the order in which they are added, which is that of a hist file
 * @nr_hists: how many
 * @stop: ends the counting and leaves the samples to be read
 * @nr_names: for plan_unique()
 */
struct plan {
	const char *name;
	const char *folder;
	struct step *steps;
	size_t nr_steps;
	struct planned_hist *hists;
	size_t nr_hists;
	struct step stop;
	unsigned int nr_names;
};

void plan_init(struct plan *plan, const char *name);
const char *plan_unique(struct plan *plan, const char *stem);
void plan_add(struct plan *plan, struct step step);
void plan_define(struct plan *plan, const struct event *event, char type, const char *definition);
struct event *plan_new_synthetic(struct plan *plan, const char *stem);
void plan_synthetic(struct plan *plan, const struct event *event);
void plan_trigger(struct plan *plan, const char *folder, const struct event *event,
		  const char *trigger);
void plan_record(struct plan *plan, const char *folder, const char *title);
struct step plan_hist(struct plan *plan, struct planned_hist hist);
const char *planned_command(const struct planned_hist *hist);
const char *planned_assign(struct plan *plan, struct planned_hist *hist, const char *expression);
void planned_emit(struct planned_hist *hist, const struct event *match,
		  const struct event *synthetic, const struct words *parameters);
void planned_size_for_emitting(struct planned_hist *hist, unsigned int rows);
unsigned int rows_per_cpu(void);
unsigned int pairing_losses(void);

int step_run(const struct step *step);
void step_print(const struct step *step, const char *pid);
void step_print_undo(const struct step *step, const char *pid);

#endif /* PLAN_PLAN_H */
