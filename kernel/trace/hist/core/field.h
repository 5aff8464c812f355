/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of an event as a trigger names them, which includes the words of its arrays. */
#ifndef _HIST_FIELD_H
#define _HIST_FIELD_H

#include "env.h"

int hist_named_field(struct hist_pool *pool, struct hist_site *site, const char *name,
		     struct hist_field *field);

#endif /* _HIST_FIELD_H */
