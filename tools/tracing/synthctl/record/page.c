// SPDX-License-Identifier: GPL-2.0
/*
 * The pages of the kernel's ring buffer; events/header_page and events/header_event
 * describe the format. libtraceevent's kbuffer decodes them too, but takes several calls for
 * each record, and forgets that events were lost before a page that begins with a time.
 */
#include <sys/param.h>

#include "record/page.h"
#include "util/util.h"

#define FOLLOWS_GAP	(1UL << 31)
#define LENGTH_MASK	((1UL << 27) - 1)
#define DELTA_BITS	27
/* An absolute time has this many bits, and takes the others from the time before. */
#define STAMP_MASK	((1ULL << 59) - 1)

/* The types from 1 to 28 are records, of that many words. */
enum entry_type {
	ENTRY_LONG,
	ENTRY_PADDING = 29,
	ENTRY_LONG_DELTA,
	ENTRY_STAMP,
};

struct entry {
	uint32_t type : 5;
	uint32_t delta : DELTA_BITS;
	uint32_t words[];
};

struct page {
	uint64_t time;
	unsigned long commit;
	char entries[];
};

#define SMALLEST_ENTRY (sizeof(struct entry) + sizeof(struct record_common))

struct batch *page_batch(size_t size)
{
	size_t records = size / SMALLEST_ENTRY * sizeof(struct record);

	return must(malloc(sizeof(struct batch) + size + records));
}

static uint64_t long_time(const struct entry *entry)
{
	return (uint64_t)entry->words[0] << DELTA_BITS | entry->delta;
}

bool page_follows_gap(const void *page)
{
	return ((const struct page *)page)->commit & FOLLOWS_GAP;
}

void page_decode(struct batch *batch, size_t size, unsigned int cpu)
{
	const struct page *page = page_of(batch);
	const void *at = page->entries;
	const void *end = at + MIN(page->commit & LENGTH_MASK, size - sizeof(*page));
	struct record *record = page_of(batch) + size;
	uint64_t time = page->time;

	*batch = (struct batch){ .at = record, .follows_gap = page_follows_gap(page) };
	while (at + SMALLEST_ENTRY <= end) {
		const struct entry *entry = at;
		uint32_t length = entry->type * sizeof(uint32_t);

		at = entry->words;
		if (entry->type == ENTRY_LONG) {
			at = entry->words + 1;
			length = entry->words[0] - sizeof(uint32_t);
		} else if (entry->type == ENTRY_PADDING) {
			/* Without a time it fills the page, and else a record was discarded. */
			at = entry->delta ? at + entry->words[0] : end;
			time += entry->delta;
			continue;
		} else if (entry->type > ENTRY_PADDING) {
			time = (entry->type == ENTRY_STAMP ? time & ~STAMP_MASK : time) +
			       long_time(entry);
			at = entry->words + 1;
			continue;
		}
		if (length < sizeof(struct record_common) || length > end - at)
			break;
		time += entry->delta;
		*record++ = (struct record){ time, at, .size = length, .cpu = cpu };
		at += length;
	}
	batch->end = record;
}

void page_begin(void *bytes, size_t size, uint64_t time, bool follows_gap)
{
	memset(bytes, 0, size);
	*(struct page *)bytes = (struct page){ time, follows_gap ? FOLLOWS_GAP : 0 };
}

bool page_append(void *bytes, size_t size, uint64_t before, const struct record *record)
{
	uint32_t words = howmany(record->size, sizeof(uint32_t));
	bool is_long = words >= ENTRY_PADDING;
	struct page *page = bytes;
	size_t used = page->commit & LENGTH_MASK;
	size_t length = sizeof(struct entry) + (is_long + words) * sizeof(uint32_t);
	struct entry *entry = (struct entry *)(page->entries + used);

	if (sizeof(*page) + used + length > size || (record->time - before) >> DELTA_BITS)
		return false;
	*entry = (struct entry){ is_long ? ENTRY_LONG : words, record->time - before };
	if (is_long)
		entry->words[0] = length - sizeof(*entry);
	memcpy(entry->words + is_long, record->data, record->size);
	page->commit += length;
	return true;
}
