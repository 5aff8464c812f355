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
 * The first gathers what the census that was asked for needs, if there is one. The caller then
 * has all records delivered, takes the reader's lock, and fires the events with the second.
 */
void census_prepare(void);
void census_fire(void);

#endif /* USER_CENSUS_H */
