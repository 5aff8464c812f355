/* SPDX-License-Identifier: GPL-2.0 */
/* From the line by which the kernel lists a trigger to the command that removes it. */
#ifndef TRACEFS_TRIGGER_TEXT_H
#define TRACEFS_TRIGGER_TEXT_H

#include "tracefs/event.h"

const char *trigger_as_read(const char *line);
const char *trigger_in_one_spelling(const char *text, const struct event *event);
const char *trigger_removal(const char *text);
struct words trigger_removals(const char *text, const struct event *event);

#endif /* TRACEFS_TRIGGER_TEXT_H */
