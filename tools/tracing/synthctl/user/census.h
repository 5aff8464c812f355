/* SPDX-License-Identifier: GPL-2.0 */
/* The file hist_census and the event synthtrace:task_census. */
#ifndef USER_CENSUS_H
#define USER_CENSUS_H

#include <hist/glue/user/user.h>

#define CENSUS_EVENT "task_census"

void census_describe(struct hist_site *site);

/* A write only asks for a census, because that takes a while and must not hold the lock. */
int census_file_write(const struct hist_where *place, char *text, size_t size);
bool census_is_asked(void);

/*
 * The first finds out where the tasks are that have had no switch yet. The caller then has all
 * records delivered, takes the reader's lock, and calls the second. That notes what was found,
 * which on_cpu() needs too, and fires the events if a census has been asked for. The stacks that
 * were read stay until sleepers_forget().
 */
void census_prepare(void);
void census_fire(void);

#endif /* USER_CENSUS_H */
