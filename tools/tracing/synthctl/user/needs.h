/* SPDX-License-Identifier: GPL-2.0 */
/* What the triggers ask about tasks. Only the events that tell these things are recorded. */
#ifndef USER_NEEDS_H
#define USER_NEEDS_H

#include <hist/glue/user/user.h>

enum need {
	NEED_NAMES	= 1 << 0,
	NEED_TGIDS	= 1 << 1,
	NEED_UIDS	= 1 << 2,
	NEED_CGROUPS	= 1 << 3,
	NEED_VPIDS	= 1 << 4,
	/* These two ask which task made which, and which thread became which in an exec. */
	NEED_DESCENT	= 1 << 5,
	NEED_IDENTITY	= 1 << 6,
	NEED_COMPAT	= 1 << 7,
	NEED_ON_CPU	= 1 << 8,
	NEED_BLOCKERS	= 1 << 9,
	NEED_CENSUS	= 1 << 10,
	NEED_STACK	= 1 << 11,
	NEED_USER_STACK	= 1 << 12,
	/* That of full_stack_id(), which does without it on a recording. */
	NEED_USER_PART	= 1 << 13,
};

bool listener_mentions(const struct hist_listener *listener, const char *word);
unsigned int listener_needs(struct hist_site *site, const struct hist_listener *listener);
unsigned int site_needs(struct hist_site *site);

#endif /* USER_NEEDS_H */
