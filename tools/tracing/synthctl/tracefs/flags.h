/* SPDX-License-Identifier: GPL-2.0 */
/* The names that an event prints in place of numbers. */
#ifndef TRACEFS_FLAGS_H
#define TRACEFS_FLAGS_H

#include "result/result.h"

/* Label the keys and saved fields that the live event prints as flags or enums. */
void result_name_flags(struct result *result, const char *system, const char *event);
void result_name_flags_in(struct result *result, const char *folder);

#endif /* TRACEFS_FLAGS_H */
