// SPDX-License-Identifier: GPL-2.0
/*
 * Nobody knows in advance which copies will be wanted, but those of long waits are the likeliest.
 * So a copy is ranked by its "span", the time until the next copy of its thread. Each rank has
 * its own share of memory, and a flood of short waits cannot push out the copy of a long one.
 */
#include <pthread.h>
#include <search.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <sys/sysinfo.h>
#include <time.h>

#include "system/perf_rings.h"
#include "system/stack_copies.h"
#include "util/error.h"
#include "util/util.h"

#define RANK_BYTES	(16UL << 20)

/* The buffers for switches: each of them, and all together. The others are a quarter as large. */
#define MAX_RING_BYTES	(8UL << 20)
#define MIN_RING_BYTES	(1UL << 20)
#define ALL_RING_BYTES	(64UL << 20)

/* The rings of the probed calls come after those of the causes. */
#define OF_CALLS	NR_COPY_CAUSES
#define NR_RINGS	(NR_COPY_CAUSES + 1)

/* Of probed calls that nest more deeply, the outermost are forgotten. */
#define MAX_CALLS	16

#define NR_REGISTERS	__builtin_popcountll(STACK_COPY_REGISTERS)

/* A sample of a kernel thread ends with @abi. After @stack comes the number of bytes in use. */
struct sample_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t time, abi;
	uint64_t registers[NR_REGISTERS];
	uint64_t size;
	char stack[];
};

struct exit_record {
	struct perf_event_header header;
	uint32_t pid, parent, tid, parent_tid;
	uint64_t time;
};

/**
 * struct kept - a copy
 * @copy: what others see of it
 * @until: in a search, the latest time that will do
 * @span: see above; 0 while it is its thread's latest
 * @users: how many hold it, the store included
 * @record: has the bytes of @copy
 * @queued: its place in its rank
 * @calls: those of @copy
 */
struct kept {
	struct stack_copy copy;
	uint64_t until, span;
	size_t users;
	struct sample_record *record;

	STAILQ_ENTRY(kept) queued;
	struct probed_call calls[];
};

/**
 * struct follower - what is known of one thread
 * @tid: its id
 * @latest: its last copy, or NULL
 * @calls: as in &struct stack_copy; some of the inner ones may have returned
 * @nr_calls: how many there are
 */
struct follower {
	pid_t tid;
	struct kept *latest;
	struct probed_call calls[MAX_CALLS];
	size_t nr_calls;
};

/* A record that has been taken from one of the rings. */
struct taken {
	uint64_t time;
	unsigned int ring;
	struct perf_event_header *header;
};

/* The copies whose spans are under @below, the oldest first. */
static struct rank {
	uint64_t below;
	size_t bytes;

	STAILQ_HEAD(, kept) copies;
} ranks[] = { { 250000 }, { 8000000 }, { 250000000 }, { UINT64_MAX } };

/* Protects all below, the ranks, and the reading of the rings. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct perf_rings rings[NR_RINGS];
/* Search trees: of all copies, and of the followers. */
static void *by_time, *followers;
/* When a loss was last noticed: of copies, and of calls. */
static uint64_t last_loss, last_lost_call;

static struct perf_watch reader;

static int compare_followers(const void *left, const void *right)
{
	const struct follower *a = left, *b = right;

	return (a->tid > b->tid) - (a->tid < b->tid);
}

static int compare_times(const void *left, const void *right)
{
	const struct kept *a = left, *b = right;

	if (a->copy.tid != b->copy.tid)
		return a->copy.tid > b->copy.tid ? 1 : -1;
	return (int)a->copy.cause - (int)b->copy.cause ?:
	       (a->copy.time > b->until) - (a->until < b->copy.time);
}

static struct follower *follower_of(pid_t tid)
{
	struct follower **found = tfind(&(struct follower){ tid }, &followers, compare_followers);
	struct follower *follower = found ? *found : must_zalloc(1, sizeof(*follower));

	follower->tid = tid;
	if (!found)
		must(tsearch(follower, &followers, compare_followers));
	return follower;
}

static void release(void *data)
{
	struct kept *kept = data;

	if (--kept->users)
		return;
	free(kept->record);
	free(kept);
}

static size_t bytes_of(const struct kept *kept)
{
	return sizeof(*kept) + sizeof(*kept->record) + kept->copy.size;
}

static void put_in_rank(struct kept *kept, uint64_t until)
{
	struct rank *rank = ranks;

	kept->span = until > kept->copy.time ? until - kept->copy.time : 1;
	while (kept->span > rank->below)
		rank++;
	STAILQ_INSERT_TAIL(&rank->copies, kept, queued);
	for (rank->bytes += bytes_of(kept); rank->bytes > RANK_BYTES;) {
		struct kept *oldest = STAILQ_FIRST(&rank->copies);

		STAILQ_REMOVE_HEAD(&rank->copies, queued);
		rank->bytes -= bytes_of(oldest);
		tdelete(oldest, &by_time, compare_times);
		release(oldest);
	}
}

static struct stack_copy copy_in(const struct sample_record *record)
{
	return (struct stack_copy){
		record->time, record->pid, record->tid,
		.is_32_bit = record->abi == PERF_SAMPLE_REGS_ABI_32,
		.registers = record->registers, .stack = record->stack,
	};
}

/* Returns how many bytes of its stack are in use. */
static size_t stack_size(const struct sample_record *record)
{
	return record->tid && record->abi && record->size ?
		*(const uint64_t *)(record->stack + record->size) : 0;
}

/* A call that was made from the same depth or from deeper down has returned by now. */
static void hear_call(const struct sample_record *record)
{
	struct follower *follower = follower_of(record->tid);
	struct stack_copy copy = copy_in(record);
	struct probed_call call = { record->time, stack_copy_register(&copy, STACK_COPY_SP) };

	if (STACK_COPY_LINK)
		call.caller = stack_copy_register(&copy, STACK_COPY_LINK);
	else
		memcpy(&call.caller, record->stack, copy.is_32_bit ? 4 : 8);
	while (follower->nr_calls && follower->calls[follower->nr_calls - 1].sp <= call.sp)
		follower->nr_calls--;
	if (follower->nr_calls == MAX_CALLS)
		memmove(follower->calls, follower->calls + 1, --follower->nr_calls * sizeof(call));
	follower->calls[follower->nr_calls++] = call;
}

/* Takes over @record, and gives back the room that its stack does not fill. */
static void hear_copy(struct sample_record *record, enum copy_cause cause)
{
	struct follower *follower = follower_of(record->tid);
	const struct probed_call *call = follower->calls;
	struct kept *kept = must_zalloc(1, sizeof(*kept) + follower->nr_calls * sizeof(*call));
	size_t size = stack_size(record);

	kept->record = must(realloc(record, sizeof(*record) + size));
	kept->copy = copy_in(kept->record);
	kept->copy.cause = cause;
	kept->copy.size = size;
	kept->copy.calls = kept->calls;
	kept->until = kept->copy.time;
	kept->users = 1;
	for (; call < follower->calls + follower->nr_calls; call++)
		if (call->time > last_lost_call && call->time < kept->copy.time)
			kept->calls[kept->copy.nr_calls++] = *call;
	/* A coarse clock can give two copies the same time. */
	if (*(struct kept **)must(tsearch(kept, &by_time, compare_times)) != kept) {
		release(kept);
		return;
	}
	if (follower->latest)
		put_in_rank(follower->latest, kept->copy.time);
	follower->latest = kept;
}

static void hear_exit(const struct exit_record *record)
{
	struct follower *follower = follower_of(record->tid);

	if (follower->latest)
		put_in_rank(follower->latest, record->time);
	tdelete(follower, &followers, compare_followers);
	free(follower);
}

static void hear(const struct taken *taken)
{
	struct sample_record *sample = (struct sample_record *)taken->header;

	if (taken->header->type == PERF_RECORD_EXIT) {
		hear_exit((struct exit_record *)taken->header);
	} else if (taken->ring == OF_CALLS) {
		hear_call(sample);
	} else {
		hear_copy(sample, taken->ring);
		return;
	}
	free(taken->header);
}

static uint64_t monotonic_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* Returns the time of a record that is of use, and otherwise 0. */
static uint64_t sift(const struct perf_event_header *header, unsigned int ring)
{
	const struct sample_record *sample = (const struct sample_record *)header;

	if (header->type == PERF_RECORD_LOST)
		*(ring == OF_CALLS ? &last_lost_call : &last_loss) = monotonic_ns();
	if (header->type == PERF_RECORD_EXIT)
		return ((const struct exit_record *)header)->time;
	return header->type == PERF_RECORD_SAMPLE && stack_size(sample) ? sample->time : 0;
}

/* Takes no more than is there now, since the kernel may fill a buffer as fast as it is emptied. */
static void take_all(unsigned int ring, size_t cpu, struct taken **all, size_t *nr)
{
	struct perf_event_mmap_page *page = rings[ring].at[cpu].page;
	uint64_t end = page ? __atomic_load_n(&page->data_head, __ATOMIC_RELAXED) : 0;

	while (page && page->data_tail < end) {
		struct perf_event_header *header = perf_ring_take(&rings[ring].at[cpu]);
		uint64_t time = sift(header, ring);

		if (!time) {
			free(header);
			continue;
		}
		*all = must_grow(*all, *nr, sizeof(**all));
		(*all)[(*nr)++] = (struct taken){ time, ring, header };
	}
}

static int earliest_first(const void *left, const void *right)
{
	const struct taken *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

/* The calls are read last, so that none is missing that came before one of the copies. */
void stack_copies_update(void)
{
	struct taken *all = NULL;
	size_t nr = 0;

	pthread_mutex_lock(&lock);
	for (unsigned int ring = 0; ring < NR_RINGS; ring++)
		for (size_t cpu = 0; cpu < rings[ring].nr; cpu++)
			take_all(ring, cpu, &all, &nr);
	if (nr)
		qsort(all, nr, sizeof(*all), earliest_first);
	for (size_t i = 0; i < nr; i++)
		hear(&all[i]);
	pthread_mutex_unlock(&lock);
	free(all);
}

bool stack_copies_lost_since(uint64_t time)
{
	bool lost;

	pthread_mutex_lock(&lock);
	lost = last_loss && last_loss >= time;
	pthread_mutex_unlock(&lock);
	return lost;
}

static struct kept *find_between(pid_t tid, enum copy_cause cause, uint64_t from, uint64_t until)
{
	struct kept key = { { from, .tid = tid, .cause = cause }, until };
	struct kept **found = from <= until ? tfind(&key, &by_time, compare_times) : NULL;

	return found ? *found : NULL;
}

static const struct stack_copy *hold_and_unlock(struct kept *kept)
{
	if (kept)
		kept->users++;
	pthread_mutex_unlock(&lock);
	return kept ? &kept->copy : NULL;
}

const struct stack_copy *stack_copy_get(pid_t tid, enum copy_cause cause, uint64_t from,
					uint64_t until)
{
	pthread_mutex_lock(&lock);
	return hold_and_unlock(find_between(tid, cause, from, until));
}

static uint64_t span_before(const struct kept *kept, uint64_t end)
{
	return MIN(kept->span ?: UINT64_MAX, end - kept->copy.time);
}

/* A search finds the match that is nearest to the root, so this goes no deeper than the tree. */
static void find_longest(const struct kept *key, uint64_t from, uint64_t until, struct kept **best)
{
	struct kept *kept = find_between(key->copy.tid, key->copy.cause, from, until);

	if (!kept)
		return;
	if (!*best || span_before(kept, key->until) > span_before(*best, key->until))
		*best = kept;
	find_longest(key, from, kept->copy.time - 1, best);
	find_longest(key, kept->copy.time + 1, until, best);
}

const struct stack_copy *stack_copy_get_longest(pid_t tid, uint64_t from, uint64_t until)
{
	struct kept key = { { .tid = tid }, until }, *best = NULL;

	pthread_mutex_lock(&lock);
	for (; key.copy.cause < NR_COPY_CAUSES; key.copy.cause++)
		find_longest(&key, from, until, &best);
	return hold_and_unlock(best);
}

const struct stack_copy *stack_copy_get_last(pid_t tid, uint64_t time)
{
	struct kept *last = NULL, *later;

	pthread_mutex_lock(&lock);
	while ((later = find_between(tid, COPY_AT_SWITCH, last ? last->copy.time + 1 : 0, time)))
		last = later;
	if (last && (last_loss >= last->copy.time ||
		     (last->span && last->copy.time + last->span < time)))
		last = NULL;
	return hold_and_unlock(last);
}

void stack_copy_put(const struct stack_copy *copy)
{
	if (!copy)
		return;
	pthread_mutex_lock(&lock);
	release((struct kept *)copy);
	pthread_mutex_unlock(&lock);
}

static int open_rings(unsigned int ring, uint32_t type, uint64_t config)
{
	size_t bytes = MAX_RING_BYTES;
	struct perf_event_attr attr = {
		.type = type, .config = config, .sample_period = 1, .task = ring == COPY_AT_SWITCH,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
			       PERF_SAMPLE_STACK_USER,
		.sample_regs_user = STACK_COPY_REGISTERS,
		.sample_stack_user = ring == OF_CALLS ? sizeof(uint64_t) : STACK_COPY_BYTES,
		.use_clockid = 1, .clockid = CLOCK_MONOTONIC, .watermark = 1,
	};

	while (bytes > MIN_RING_BYTES && bytes * get_nprocs() > ALL_RING_BYTES)
		bytes /= 2;
	if (ring != COPY_AT_SWITCH)
		bytes /= 4;
	attr.wakeup_watermark = bytes / 4;
	return perf_rings_open(&rings[ring], &attr, bytes);
}

static void close_all(void)
{
	pthread_mutex_lock(&lock);
	for (unsigned int ring = 0; ring < NR_RINGS; ring++)
		perf_rings_close(&rings[ring]);
	tdestroy(followers, free);
	tdestroy(by_time, release);
	followers = NULL;
	by_time = NULL;
	pthread_mutex_unlock(&lock);
}

int stack_copies_start(unsigned int timer_event, unsigned int call_event)
{
	if (reader.is_on)
		return 0;
	if (!STACK_COPY_REGISTERS)
		return fail("this architecture's stacks cannot be unwound");
	for (struct rank *rank = ranks; rank < ranks + countof(ranks); rank++) {
		STAILQ_INIT(&rank->copies);
		rank->bytes = 0;
	}
	if (!open_rings(COPY_AT_SWITCH, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) &&
	    !(timer_event && open_rings(COPY_AT_TIMER, PERF_TYPE_TRACEPOINT, timer_event)) &&
	    !(call_event && open_rings(OF_CALLS, PERF_TYPE_TRACEPOINT, call_event)) &&
	    !perf_watch_start(&reader, rings, NR_RINGS, stack_copies_update))
		return 0;
	set_last_error("perf cannot copy stacks: %m");
	close_all();
	return -1;
}

void stack_copies_stop(void)
{
	if (!reader.is_on)
		return;
	perf_watch_stop(&reader);
	close_all();
}
