/* SPDX-License-Identifier: GPL-2.0 */
/* The triggers that are set now, whoever set them. */
#ifndef TRACEFS_TRIGGERS_H
#define TRACEFS_TRIGGERS_H

#include "util/words.h"

/**
 * struct trigger - as the kernel reads it back
 * @folder: its instance
 * @event: SYSTEM:NAME
 * @text: without [active] or [paused]
 * @doomed: to be removed by triggers_remove()
 */
struct trigger {
	const char *folder;
	const char *event;
	const char *text;
	bool doomed;
};

struct triggers {
	struct trigger *at;
	size_t nr;
};

void triggers_read_event(struct triggers *triggers, const char *folder, const char *event);
void triggers_read(struct triggers *triggers, const char *folder);
void triggers_read_all(struct triggers *triggers);
const char *trigger_file(const struct trigger *trigger);
const char *trigger_removal(const struct trigger *trigger);
int triggers_remove(struct triggers *triggers);

#endif /* TRACEFS_TRIGGERS_H */
