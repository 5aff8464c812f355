// SPDX-License-Identifier: GPL-2.0
/* Records are copied into blocks, and whole blocks are dropped or kept. */
#include <sys/param.h>

#include "run/history.h"
#include "util/util.h"

#define BLOCK_BYTES 65536UL

struct entry {
	uint64_t time;
	uint32_t size;
	uint16_t cpu;
	uint64_t data[];
};

struct history_block {
	struct history_block *next;
	uint64_t earliest;
	uint64_t latest;
	size_t used;
	size_t size;
	char entries[];
};

static size_t entry_bytes(uint32_t size)
{
	return sizeof(struct entry) + roundup(size, sizeof(uint64_t));
}

static void append(struct history_list *list, struct history_block *block)
{
	block->next = NULL;
	*(list->first ? &list->last->next : &list->first) = block;
	list->last = block;
}

static struct history_block *take_first(struct history_list *list)
{
	struct history_block *block = list->first;

	if (block)
		list->first = block->next;
	return block;
}

static void drop_oldest(struct history *history)
{
	struct history_block *block = take_first(&history->recent);

	history->size -= block->size;
	if (block->latest >= history->from && block->earliest <= history->until)
		append(&history->kept, block);
	else
		free(block);
}

static struct history_block *block_for(struct history *history, size_t bytes)
{
	struct history_block *block = history->recent.last;
	size_t size = MAX(bytes, BLOCK_BYTES);

	if (history->recent.first && block->used + bytes <= block->size)
		return block;
	while (history->recent.first && history->size + size > history->limit)
		drop_oldest(history);
	block = must(malloc(sizeof(*block) + size));
	*block = (struct history_block){ .earliest = UINT64_MAX, .size = size };
	append(&history->recent, block);
	history->size += size;
	return block;
}

void history_add(struct history *history, const struct record *record)
{
	struct history_block *block = block_for(history, entry_bytes(record->size));
	struct entry *entry = (struct entry *)(block->entries + block->used);

	*entry = (struct entry){ record->time, record->size, record->cpu };
	memcpy(entry->data, record->data, record->size);
	block->used += entry_bytes(record->size);
	block->earliest = MIN(block->earliest, record->time);
	block->latest = MAX(block->latest, record->time);
}

static void free_list(struct history_list *list)
{
	while (list->first)
		free(take_first(list));
}

void history_keep(struct history *history, uint64_t from, uint64_t until)
{
	free_list(&history->kept);
	history->from = from;
	history->until = until;
}

static void visit_list(const struct history_list *list,
		       void (*visit)(void *data, const struct record *record), void *data)
{
	for (const struct history_block *block = list->first; block; block = block->next) {
		for (size_t at = 0; at < block->used;) {
			const struct entry *entry = (const struct entry *)(block->entries + at);
			struct record record = {
				entry->time, entry->data, .size = entry->size, .cpu = entry->cpu,
			};

			visit(data, &record);
			at += entry_bytes(entry->size);
		}
	}
}

void history_visit(const struct history *history,
		   void (*visit)(void *data, const struct record *record), void *data)
{
	visit_list(&history->kept, visit, data);
	visit_list(&history->recent, visit, data);
}

void history_clear(struct history *history)
{
	free_list(&history->recent);
	free_list(&history->kept);
	*history = (struct history){ history->limit };
}
