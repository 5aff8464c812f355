/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --explain follows the threads in synthctl, whichever engine counts. All that the engine does for
 * it is to emit the event "worst" for each sample that is a new maximum of its row. run/explain.h
 * hears that. --threshold uses a part of this to print whole user stacks.
 */
#ifndef PLAN_EXPLAIN_H
#define PLAN_EXPLAIN_H

#include "plan/column_source.h"
#include "plan/plan.h"

/* The fields of "worst" besides the latency. The event "sample" has the first one too. */
#define EXPLAINED_TASK		"explained_task"
#define EXPLAINED_DEVICE	"explained_device"

struct measurement;
struct pairing;

/* Whose time a sample is. */
enum explained {
	/* That of the thread in the field EXPLAINED_TASK */
	EXPLAINED_BY_TASK,
	/* That of the thread that ends it; or if an interrupt does, that of the one in the field */
	EXPLAINED_BY_ENDER,
	EXPLAINED_BY_CPU,
	/* That of a device or a peer, which works for the thread whether that waits or not */
	EXPLAINED_BY_DEVICE,
};

/**
 * struct explain_plan - how the samples are explained
 * @by: whose time they are
 * @state: for %EXPLAINED_BY_DEVICE, that of a thread which waits for it
 * @slots: the fields of "sample" with the task, and with the device's name if it has one
 * @worst: the event
 * @thread: the column of "sample" whose user stack --threshold prints; it has no slot if none does
 * @calls: a uprobe on the function that has a uretprobe, or NULL; see &struct probed_call
 * @setup: the steps that define those two, and have the first recorded. They come before the
 *	run's own, and the folder is that of the instance that records.
 */
struct explain_plan {
	enum explained by;
	const char *state;
	struct words slots;
	struct event *worst;
	struct column_source thread;
	struct event *calls;
	struct plan setup;
};

/* Has the event "sample" carry what is needed, if anything is. */
void explain_carry(struct pairing *p);
/* Has @table, whose onmax() tracks the variable @tracked, emit "worst". */
void explain_plan(struct measurement *m, struct planned_hist *table, const char *tracked);

#endif /* PLAN_EXPLAIN_H */
