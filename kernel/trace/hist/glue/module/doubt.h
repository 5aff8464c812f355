/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event that was missed may have been a start, an end or a cancellation, under any key. If
 * the starts that wait were kept, a later end could pair with one that is not its own. So each
 * pairing store that the event could have touched is put in doubt at once, and gives no start
 * to any end. A work item then empties it, and pairing resumes.
 */
#ifndef _HIST_DOUBT_H
#define _HIST_DOUBT_H

struct hist_site;

void hist_doubt_starts(struct hist_site *site);
void hist_doubt_exit(void);

#endif /* _HIST_DOUBT_H */
