/* SPDX-License-Identifier: GPL-2.0 */
/* The file hist_target. A process makes one measurement, so all instances share one target. */
#ifndef USER_TARGET_H
#define USER_TARGET_H

#include <hist/glue/user/user.h>

#include "user/tasks.h"

void target_file_show(struct seq_file *m, const struct hist_where *place);
int target_file_write(const struct hist_where *place, char *text, size_t size);
int target_file_truncate(const struct hist_where *place);

bool target_is_set(void);

/* The facts that the lines need, as a set of enum need. */
unsigned int target_needs(void);

/* Finds the tasks that the lines name. Returns 0, or -1 with the cause in last_error(). */
int target_start(void);

void target_note_birth(struct task *task, const struct task *creator);
void target_judge(struct task *task);

/* Whether the target has no task but those that were named and their descendants. */
bool target_is_family(void);

static inline bool target_includes(s64 pid)
{
	struct task *task = task_find(pid);

	if (!task)
		return false;
	if (unlikely(task->verdict == UNJUDGED))
		target_judge(task);
	return task->is_member || task->verdict == INSIDE;
}

#endif /* USER_TARGET_H */
