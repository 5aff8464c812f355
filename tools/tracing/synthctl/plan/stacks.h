/* SPDX-License-Identifier: GPL-2.0 */
/* The columns that hold the id of a stack, whose frames the engine has in a file of their own. */
#ifndef PLAN_STACKS_H
#define PLAN_STACKS_H

#include "plan/measure.h"

#define STACKS_FILE "hist_stacks"

static inline bool stacks_are_used(const struct measurement *m)
{
	for (size_t i = 0; i < m->keys.nr; i++)
		if (field_is_stack_id(&m->keys.at[i].field))
			return true;
	return false;
}

static inline bool stacks_reach_users(const struct measurement *m)
{
	for (size_t i = 0; i < m->keys.nr; i++)
		if (source_has_user_frames(&m->keys.at[i]))
			return true;
	return false;
}

#endif /* PLAN_STACKS_H */
