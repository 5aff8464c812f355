/* SPDX-License-Identifier: GPL-2.0 */
/* Having the kernel record what the listeners of an event want. */
#ifndef RECORD_ENABLE_H
#define RECORD_ENABLE_H

#include "record/reader.h"

/**
 * struct enabled - what an instance has been told about one event
 * @next: the instance's next event
 * @id: the event's
 * @is_on: it is being recorded
 * @filter: its filter, or NULL
 * @trigger: the trigger that records its stacks, or NULL
 */
struct enabled {
	struct enabled *next;
	unsigned int id;
	bool is_on;
	char *filter;
	char *trigger;
};

int enable_follow(struct enabled **list, const char *folder, const struct listener *changed,
		  const struct listener *listeners, const char *not_ours);
void enable_forget(struct enabled *list);

#endif /* RECORD_ENABLE_H */
