// SPDX-License-Identifier: GPL-2.0
/*
 * Merging the lanes in order of time, and joining each stack to its event.
 *
 * The merge goes in rounds, each of which ends at a time that was read before the round
 * began. An event is committed before anything that it causes happens. So once a record
 * from before that time has been found, its causes can be found too, and a CPU with nothing
 * to read need not be waited for. The exception is a record that was written in an interrupt
 * on top of another writer: it stays hidden until that writer has finished. The source then
 * says that the lane is held, and the round ends early.
 */
#include <sys/param.h>

#include "record/io.h"
#include "record/source.h"
#include "util/util.h"

/* A held lane, or a stack that should have followed, is not waited for longer than this. */
#define PATIENCE_NS	1000000000

/* The most records that interrupts may put between an event and its stack. */
#define MAX_BETWEEN	4096

/* The record of ftrace:kernel_stack. */
struct stack_record {
	struct record_common common;
	int32_t depth;
	char frames[] __attribute__((aligned(sizeof(long))));
};

/**
 * struct round - one call of reader_merge()
 * @reader: whose it is
 * @now: the time at which it was meant to end
 * @until: no later record is delivered
 * @nr: how many lanes are in the reader's heap, where the one with the earliest record is first
 */
struct round {
	struct reader *reader;
	uint64_t now;
	uint64_t until;
	size_t nr;
};

void lane_add(struct lane *lane, struct batch *batch)
{
	batch->next = NULL;
	if (lane->first)
		lane->last->next = batch;
	else
		lane->first = batch;
	lane->last = batch;
}

/* Ends the round at @time, unless that has been waited for too long. Returns whether it does. */
static bool hold(struct round *round, uint64_t time)
{
	time = MAX(time, round->reader->time);
	if (!round->reader->source->is_live || time + PATIENCE_NS < round->now)
		return false;
	round->until = MIN(round->until, time);
	return true;
}

static void tell_gap(struct reader *reader, const struct lane *lane)
{
	const struct audience *audience = &reader->audiences[lane->is_apart];
	struct gap gap = {
		MAX(lane->time, reader->time), lane->first->at->time, lane->first->lost, lane->cpu,
		lane->is_apart,
	};

	lane->first->follows_gap = false;
	gap.from = MIN(gap.from, gap.until);
	if (reader->client.gap)
		reader->client.gap(reader->client.data, &gap);
	for (const struct listener *l = reader->watchers; l && !gap.is_apart; l = l->next)
		l->gap(l->data, &gap);
	for (unsigned int id = 0; id < audience->nr_ids; id++)
		for (const struct listener *l = audience->of[id]; l; l = l->next)
			if (l->gap)
				l->gap(l->data, &gap);
}

/* Returns whether the lane has a record. */
static bool refill(struct round *round, struct lane *lane)
{
	struct reader *reader = round->reader;

	if (!lane->first && reader->source->fill(reader, lane) == SUPPLY_HELD)
		hold(round, lane->time);
	if (lane->first && lane->first->follows_gap)
		tell_gap(reader, lane);
	return lane->first;
}

/* The higher, the more it can interrupt. */
static unsigned int level_of(const struct record *record)
{
	unsigned int flags = common_of(record)->flags;

	return flags & IN_NMI ? 3 : flags & IN_HARDIRQ ? 2 : flags & IN_SOFTIRQ ? 1 : 0;
}

static bool expects_stack(const struct listener *listener, const struct record *record)
{
	for (const struct listener *l = listener; l; l = l->next)
		if (l->wants_stack && (!l->filter || !l->passes || l->passes(l->data, record)))
			return true;
	return false;
}

static void take_stack(struct record *record, const struct record *next)
{
	const size_t head = offsetof(struct stack_record, frames);
	uint32_t depth;

	if (next->size < head || common_of(next)->pid != common_of(record)->pid)
		return;
	memcpy(&depth, next->data + offsetof(struct stack_record, depth), sizeof(depth));
	record->stack = next->data + head;
	record->depth = MIN(MIN(depth, (next->size - head) / sizeof(long)), UINT16_MAX);
}

/*
 * A stack is the next record of its event's CPU that no interrupt wrote. Returns false if
 * it has not been written yet.
 */
static bool find_stack(struct round *round, struct lane *lane, struct record *record)
{
	struct reader *reader = round->reader;
	struct listener *listeners = reader->audiences[lane->is_apart].of[common_of(record)->type];
	const struct batch *batch = lane->first;
	const struct record *next = record;

	for (unsigned int between = 0; between < MAX_BETWEEN; between++) {
		if (++next == batch->end) {
			if (!batch->next)
				reader->source->fill(reader, lane);
			if (!batch->next)
				return !expects_stack(listeners, record) ||
				       !hold(round, record->time);
			batch = batch->next;
			next = batch->at;
			if (batch->follows_gap)
				break;
		}
		if (level_of(next) > level_of(record))
			continue;
		if (common_of(next)->type == reader->stack_id)
			take_stack(record, next);
		break;
	}
	return true;
}

/* Delivers the lane's records up to @limit. Returns whether it has more for this round. */
static bool deliver(struct round *round, struct lane *lane, uint64_t limit)
{
	const struct audience *audience = &round->reader->audiences[lane->is_apart];
	struct batch *batch = lane->first;
	struct record *record = batch->at;
	bool waits = false;

	for (; record < batch->end && record->time <= limit; record++) {
		if (audience->wants_stack[common_of(record)->type]) {
			waits = !find_stack(round, lane, record);
			if (waits)
				break;
		}
		audience_tell(audience, record);
	}
	if (record > batch->at)
		lane->time = record[-1].time;
	batch->at = record;
	if (record < batch->end)
		return !waits;
	lane->first = batch->next;
	free(batch);
	return refill(round, lane);
}

static uint64_t next_time(const struct lane *lane)
{
	return lane->first->at->time;
}

/* Moves the lane at @place down the heap to where it belongs. */
static void sift(struct round *round, size_t place)
{
	struct lane **heap = round->reader->heap, *lane = heap[place];

	for (size_t child; (child = 2 * place + 1) < round->nr; place = child) {
		if (child + 1 < round->nr && next_time(heap[child + 1]) < next_time(heap[child]))
			child++;
		if (next_time(lane) <= next_time(heap[child]))
			break;
		heap[place] = heap[child];
	}
	heap[place] = lane;
}

/* Delivers the records up to @until, or as far as it can, and sets the reader's time. */
void reader_merge(struct reader *reader, uint64_t until)
{
	struct round round = { reader, until, until };
	struct lane **heap = reader->heap;

	for (size_t i = 0; i < reader->nr_lanes; i++)
		if (refill(&round, &reader->lanes[i]))
			heap[round.nr++] = &reader->lanes[i];
	for (size_t i = round.nr / 2; i--;)
		sift(&round, i);
	while (round.nr && next_time(heap[0]) <= round.until) {
		uint64_t limit = round.until;

		for (size_t child = 1; child < MIN(round.nr, 3); child++)
			limit = MIN(limit, next_time(heap[child]));
		if (!deliver(&round, heap[0], limit))
			heap[0] = heap[--round.nr];
		if (round.nr > 1)
			sift(&round, 0);
	}
	reader->time = MAX(reader->time, round.until);
	io_tick(reader);
}
