/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and removing the triggers that are set now, no matter who set them. */
#ifndef TRACEFS_TRIGGERS_H
#define TRACEFS_TRIGGERS_H

#include "util/words.h"

/**
 * struct trigger - a trigger, as the kernel prints it
 * @folder: the folder of its instance
 * @event: its event, as SYSTEM:NAME
 * @text: its line in the trigger file, without the [active] or [paused]
 * @doomed: the caller sets this to have triggers_remove() remove it
 * @typed: the user's own text for it, if that spells a field in another way; else NULL
 */
struct trigger {
	const char *folder;
	const char *event;
	const char *text;
	bool doomed;
	const char *typed;
};

struct triggers {
	struct trigger *at;
	size_t nr;
};

void triggers_read_event(struct triggers *triggers, const char *folder, const char *event);
void triggers_read(struct triggers *triggers, const char *folder);
void triggers_read_all(struct triggers *triggers);
const char *trigger_file(const struct trigger *trigger);
int triggers_remove(struct triggers *triggers);
int triggers_clear(const char *folder);

#endif /* TRACEFS_TRIGGERS_H */
