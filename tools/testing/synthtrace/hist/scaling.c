// SPDX-License-Identifier: GPL-2.0
/*
 * Events per second of real time for hist:keys=key:vals=u, on one and on two
 * threads. The baseline is one shared hash table with atomic adds. It is compiled
 * for this one job, and so runs no program and reads no record.
 *
 * Each figure is the best of many short runs, as other work only slows a run down.
 * Real time varies too much for a bound on a rate, so the bounds are on ratios.
 */
#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "hist/read/copy.h"
#include "world/world.h"

#define EVENTS		50000ULL
#define RUNS		200
#define SERIES		20
#define MAX_THREADS	2
#define MANY_ROWS	100000
#define PLACES		(1 << 18)
#define MIN_SPEEDUP	1.15
#define MAX_SLOWDOWN	1.5

struct contender {
	const char *name;
	void (*prepare)(void);
	void (*hit)(const u32 *keys);
	/* Gives the sum over all rows, and removes them. */
	u64 (*finish)(void);
};

static void prepare_engine(void)
{
	struct hist_error error;

	if (world_write(start, "hist:keys=key:vals=u:size=131072", &error))
		abort();
}

static void hit_engine(const u32 *keys)
{
	const struct hist_program *program =
		&list_first_entry(&hist_triggers, struct hist_trigger, node)->program;
	u64 regs[HIST_MAX_REGS_BYTES / sizeof(u64)];
	struct sample record = { .u = 1 };

	for (size_t i = 0; i < EVENTS; i++) {
		struct hist_event event = { &record };

		record.key = keys[i];
		program->run(program, &event, regs);
	}
}

static u64 finish_engine(void)
{
	LIST_HEAD(copies);
	u64 sum;

	if (hist_read_site(start, &copies, HIST_READ_ROWS))
		abort();
	sum = list_first_entry(&copies, struct hist_copy, node)->totals[0];
	hist_free_copies(&copies);
	world_reset();
	return sum;
}

/* A key of zero marks an empty place. */
static struct place {
	u64 key, count, sum;
} places[PLACES];

static void prepare_baseline(void)
{
	memset(places, 0, sizeof(places));
}

static bool claim(struct place *place, u64 key)
{
	u64 owner = READ_ONCE(place->key) ?: cmpxchg(&place->key, 0, key);

	return !owner || owner == key;
}

static void hit_baseline(const u32 *keys)
{
	for (size_t i = 0; i < EVENTS; i++) {
		u64 key = keys[i];
		u32 at = hist_hash(&key, 1) % PLACES;

		while (!claim(&places[at], key))
			at = (at + 1) % PLACES;
		__atomic_add_fetch(&places[at].count, 1, __ATOMIC_RELAXED);
		__atomic_add_fetch(&places[at].sum, 1, __ATOMIC_RELAXED);
	}
}

static u64 finish_baseline(void)
{
	u64 sum = 0;

	for (size_t at = 0; at < PLACES; at++)
		sum += places[at].sum;
	return sum;
}

enum { ENGINE, BASELINE, NR_CONTENDERS };

static const struct contender contenders[NR_CONTENDERS] = {
	{ "synthtrace", prepare_engine, hit_engine, finish_engine },
	{ "shared table with atomic adds", prepare_baseline, hit_baseline, finish_baseline },
};

static struct worker {
	pthread_t thread;
	const struct contender *contender;
	cpu_set_t cpu;
	/* The runs take turns, so that no run finds just its own rows in the cache. */
	u32 keys[SERIES][EVENTS];
	unsigned int runs;
	double began, ended, busy;
} workers[MAX_THREADS];

static unsigned int not_ready;

static double now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static void *work(void *argument)
{
	struct worker *worker = argument;

	shim_cpu = worker - workers;
	if (sched_setaffinity(0, sizeof(worker->cpu), &worker->cpu))
		abort();
	__atomic_sub_fetch(&not_ready, 1, __ATOMIC_RELAXED);
	while (READ_ONCE(not_ready))
		;
	worker->busy = -now(CLOCK_THREAD_CPUTIME_ID);
	worker->began = now(CLOCK_MONOTONIC);
	worker->contender->hit(worker->keys[worker->runs++ % SERIES]);
	worker->ended = now(CLOCK_MONOTONIC);
	worker->busy += now(CLOCK_THREAD_CPUTIME_ID);
	return NULL;
}

/**
 * struct result - the best run so far
 * @rate: millions of events per second, from the first thread's start to the last one's end
 * @share: of its own time, for which the less lucky thread had its CPU
 */
struct result {
	double rate, share;
};

static double share_of(const struct worker *worker)
{
	return worker->busy / (worker->ended - worker->began);
}

static void run(const struct contender *contender, unsigned int threads, struct result *best)
{
	struct worker *last = workers + threads - 1;
	double seconds, rate;

	not_ready = threads;
	for (struct worker *worker = workers; worker <= last; worker++) {
		worker->contender = contender;
		if (pthread_create(&worker->thread, NULL, work, worker))
			abort();
	}
	for (struct worker *worker = workers; worker <= last; worker++)
		pthread_join(worker->thread, NULL);
	seconds = max(workers->ended, last->ended) - min(workers->began, last->began);
	rate = threads * EVENTS / 1e6 / seconds;
	if (rate > best->rate)
		*best = (struct result){ rate, min(share_of(workers), share_of(last)) };
}

static struct result results[NR_CONTENDERS][MAX_THREADS];

static void finish(const struct contender *contender, const struct result *best, unsigned int rows)
{
	if (contender->finish() != RUNS * (1 + 2) * EVENTS) {
		printf("Bail out! %s did not count every event\n", contender->name);
		exit(1);
	}
	printf("# figure: %u row%s, %s: ", rows, rows > 1 ? "s" : "", contender->name);
	printf("%.1f M events/s on one thread, %.1f on two (%.2f times)\n", best[0].rate,
	       best[1].rate, best[1].rate / best[0].rate);
}

/*
 * Fills in the results. The contenders take turns, because a virtual machine's CPUs move, and
 * what it costs to pass a cache line between them changes severalfold from second to second.
 */
static void measure(unsigned int rows)
{
	for (size_t i = 0; i < SERIES * EVENTS; i++) {
		for (size_t thread = 0; thread < MAX_THREADS; thread++)
			workers[thread].keys[i / EVENTS][i % EVENTS] = 1 + lrand48() % rows;
	}
	memset(results, 0, sizeof(results));
	for (size_t i = 0; i < NR_CONTENDERS; i++)
		contenders[i].prepare();
	for (unsigned int threads = 1; threads <= MAX_THREADS; threads++) {
		for (size_t i = 0; i < NR_CONTENDERS * RUNS; i++) {
			size_t turn = i / SERIES % NR_CONTENDERS;

			run(&contenders[turn], threads, &results[turn][threads - 1]);
		}
	}
	for (size_t i = 0; i < NR_CONTENDERS; i++)
		finish(&contenders[i], results[i], rows);
}

/* Checks that the rate of @faster is at least @least times that of @slower. */
static bool judge(const struct result *faster, const struct result *slower, double least,
		  const char *claim)
{
	bool busy = min(faster->share, slower->share) < 0.9;
	double ratio = faster->rate / slower->rate;
	static unsigned int tests;

	printf("%s %u %s: %.2f, at least %.2f%s\n", busy || ratio >= least ? "ok" : "not ok",
	       ++tests, claim, ratio, least, busy ? " # SKIP the machine was busy" : "");
	return busy || ratio >= least;
}

/* Gives each worker a CPU of its own, if there are enough. */
static bool place_workers(void)
{
	size_t placed = 0;
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		abort();
	for (int cpu = 0; cpu < CPU_SETSIZE && placed < MAX_THREADS; cpu++) {
		if (CPU_ISSET(cpu, &allowed))
			CPU_SET(cpu, &workers[placed++].cpu);
	}
	return placed == MAX_THREADS;
}

int main(void)
{
	bool good;

	puts("KTAP version 1");
	if (!place_workers()) {
		puts("1..0 # SKIP needs two CPUs");
		return 0;
	}
	puts("1..3");
	measure(1);
	good = judge(&results[ENGINE][1], &results[ENGINE][0], MIN_SPEEDUP,
		     "one row, two threads over one");
	measure(MANY_ROWS);
	good &= judge(&results[ENGINE][0], &results[BASELINE][0], 1 / MAX_SLOWDOWN,
		      "many rows, one thread over the baseline's");
	good &= judge(&results[ENGINE][1], &results[BASELINE][1], 1 / MAX_SLOWDOWN,
		      "many rows, two threads over the baseline's");
	return !good;
}
