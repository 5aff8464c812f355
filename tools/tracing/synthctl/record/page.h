/* SPDX-License-Identifier: GPL-2.0 */
/* The pages that a read of trace_pipe_raw gives. */
#ifndef RECORD_PAGE_H
#define RECORD_PAGE_H

#include "record/source.h"

/* Returns a batch with room for a page of @size bytes, at page_of(), and for its records. */
struct batch *page_batch(size_t size);

static inline void *page_of(struct batch *batch)
{
	return batch + 1;
}

/* Lists the page's records in @batch, which may then have none, and says if a gap precedes. */
void page_decode(struct batch *batch, size_t size, unsigned int cpu);
bool page_follows_gap(const void *page);

/*
 * These make a page. The second returns false if @record needs a new one, which it also does if
 * its time is not shortly after @before, that of the last record.
 */
void page_begin(void *bytes, size_t size, uint64_t time, bool follows_gap);
bool page_append(void *bytes, size_t size, uint64_t before, const struct record *record);

#endif /* RECORD_PAGE_H */
