/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A "finding" is all that is kept of a slow sample until it is explained: its path, and copies of
 * the user stacks along that. It is quick to make, and only its explanation needs symbols.
 */
#ifndef RUN_FINDINGS_H
#define RUN_FINDINGS_H

#include "plan/measure.h"
#include "system/unwind.h"
#include "user/path.h"

/**
 * struct finding - zeroed, it is none
 * @latency: of the sample
 * @path: has no step if the sample's end was not heard
 * @copies: a copy or NULL for each step
 * @lacks_copies: some may be missing since they came too fast
 * @device: the name of the one whose time the sample is, or an empty string
 */
struct finding {
	uint64_t latency;
	struct path path;
	const struct stack_copy **copies;
	bool lacks_copies;
	char device[32];
};

/*
 * The first carries out the steps of the explain_plan, which the second needs. They return 0, or -1
 * with the cause in last_error().
 */
int findings_set_up(const struct measurement *m);
int findings_copy_stacks(const struct measurement *m);
void findings_stop_copying(void);

/* These two need the reader's lock. The arguments of the first are those of path_find(). */
struct finding finding_of(const struct record *end, int32_t pid, uint64_t latency);
void finding_clear(struct finding *finding);

/* Gives @result the explanation, and the notes on what that lacks. */
void finding_explain(const struct finding *finding, const struct measurement *m,
		     struct result *result);

/*
 * For --threshold, returns the user stack with which @tid spent most of the @latency before @end,
 * as unwind() gives it. Its names are NULL if that is not known.
 */
struct unwound findings_stack(const struct measurement *m, pid_t tid, uint64_t end,
			      uint64_t latency);

#endif /* RUN_FINDINGS_H */
