/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A home tells io.c what happens to bios and requests, through the functions of
 * <linux/hist_io.h> that io.c defines and through these. All need the table of io_table.h.
 */
#ifndef _HIST_IO_H
#define _HIST_IO_H

#include <linux/hist_io.h>

#include "io_records.h"
#include "io_table.h"

struct hist_io_entry *hist_io_own(struct bio *bio);
struct hist_io_entry *hist_io_own_new(struct bio *bio);
struct hist_io_entry *hist_io_adopt(struct bio *bio, struct hist_io_ref parent);
void hist_io_restart_wait(const struct bio *bio);
void hist_io_end_volumes(const void *object, dev_t volume, blk_status_t status);
void hist_io_issue_bio(struct bio *bio, const void *part, unsigned int sectors);
void hist_io_issue_request(struct request *rq, struct gendisk *volume);

/*
 * Each home defines these. The first two fill in the header of @record and fire its event, with
 * preemption off. @now has just been read from hist_global_clock(). The last has each histogram
 * on io_issue count an event as lost.
 */
void hist_io_fire_issue(struct hist_io_issue *record, u64 now);
void hist_io_fire_done(struct hist_io_done *record);
void hist_io_lose_issue(void);

#endif /* _HIST_IO_H */
