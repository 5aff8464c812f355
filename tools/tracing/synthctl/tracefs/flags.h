/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Some events print a number as flags or as the name of an enum, as with gfp_flags. A
 * histogram has only the number, so these functions add the name to a result.
 */
#ifndef TRACEFS_FLAGS_H
#define TRACEFS_FLAGS_H

#include "result/result.h"

/*
 * Both label the keys and the saved fields of @result. The first takes the names from an
 * event of the running kernel, and the second from the format file in @folder.
 */
void result_name_flags(struct result *result, const char *system, const char *event);
void result_name_flags_in(struct result *result, const char *folder);

void flags_visit(const char *system, const char *event, const char *field, const char *wanted,
		 void (*visit)(uint64_t value, const char *name, void *data), void *data);

#endif /* TRACEFS_FLAGS_H */
