// SPDX-License-Identifier: GPL-2.0
/*
 * The "worker" merges the buffers now and then. It is an ordinary thread, so that it does
 * not delay the real-time tasks that may be the very subject of the measurement. The "guard"
 * has the highest priority, but sleeps until the kernel says that a buffer is filling up.
 * It then lends the worker real-time priority until that has caught up.
 */
#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/pump.h"
#include "util/util.h"

#define MILLISECOND	1000000

/* The worker's sleep: while little comes, while much does, and while somebody waits for it. */
#define IDLE_NS		(50 * MILLISECOND)
#define BUSY_NS		(5 * MILLISECOND)
#define AWAITED_NS	MILLISECOND

/* A round that reads this many pages counts as busy. */
#define BUSY_PAGES	32

/* How often the guard looks whether a CPU that has never been online has got a buffer. */
#define NEW_CPU_MS	500

/* What SCHED_DEADLINE reserves for each thread. They may also use time that is not reserved. */
#define PERIOD_NS	(10 * MILLISECOND)
#define WORKER_NS	(4 * MILLISECOND)
#define GUARD_NS	(MILLISECOND / 2)
#define MAY_RECLAIM	0x02

/* The kernel's struct sched_attr, which glibc does not have before version 2.41. */
struct priority {
	uint32_t size;
	uint32_t policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime;
	uint64_t deadline;
	uint64_t period;
};

/* One thread's wait for the records up to @until, which is 0 while it does not wait. */
struct request {
	atomic_uint_least64_t until;
	sem_t done;
};

enum { WORKER, GUARD };

/**
 * struct pump - the threads, and what they share
 * @reader: whose they are
 * @buffers: one for each lane
 * @nr_open: how many of them are open
 * @introduce: called by each thread when it starts
 * @threads: the worker and the guard
 * @tids: their ids
 * @started: posted by each, once it has put its id there
 * @kick: ends the worker's sleep
 * @wake_fd: ends the guard's
 * @of_main: the request of the program's own thread
 * @of_guard: that of the guard
 * @stops: for each thread, that it is to end
 */
struct pump {
	struct reader *reader;
	const struct buffer *buffers;
	atomic_size_t nr_open;
	void (*introduce)(struct reader *reader);
	pthread_t threads[2];
	pid_t tids[2];
	sem_t started;
	sem_t kick;
	int wake_fd;
	struct request of_main;
	struct request of_guard;
	atomic_bool stops[2];
};

static void await(sem_t *semaphore)
{
	while (sem_wait(semaphore) && errno == EINTR)
		;
}

static void catch_up(struct pump *pump, struct request *request)
{
	request->until = buffer_now(pump->buffers) ?: 1;
	sem_post(&pump->kick);
	await(&request->done);
}

/* Returns whether somebody is still waiting. */
static bool answer(struct request *request, uint64_t time)
{
	uint64_t until = request->until;

	if (!until || until > time)
		return until;
	request->until = 0;
	sem_post(&request->done);
	return false;
}

/* Returns how many pages it has read. */
static uint64_t do_round(struct pump *pump)
{
	uint64_t pages = 0;

	reader_lock(pump->reader);
	for (size_t i = 0; i < pump->reader->nr_lanes; i++)
		pages -= pump->buffers[i].pages;
	reader_merge(pump->reader, buffer_now(pump->buffers));
	for (size_t i = 0; i < pump->reader->nr_lanes; i++)
		pages += pump->buffers[i].pages;
	reader_unlock(pump->reader);
	return pages;
}

static void doze(struct pump *pump, long ns)
{
	struct timespec until;

	clock_gettime(CLOCK_MONOTONIC, &until);
	until.tv_sec += (until.tv_nsec + ns) / 1000000000;
	until.tv_nsec = (until.tv_nsec + ns) % 1000000000;
	sem_clockwait(&pump->kick, CLOCK_MONOTONIC, &until);
}

static void *work(void *data)
{
	struct pump *pump = data;

	pump->tids[WORKER] = gettid();
	pump->introduce(pump->reader);
	sem_post(&pump->started);
	while (!pump->stops[WORKER]) {
		bool busy = do_round(pump) >= BUSY_PAGES + pump->nr_open;
		bool awaited = answer(&pump->of_main, pump->reader->time);

		awaited |= answer(&pump->of_guard, pump->reader->time);
		doze(pump, awaited ? AWAITED_NS : busy ? BUSY_NS : IDLE_NS);
	}
	return NULL;
}

/*
 * Only SCHED_DEADLINE comes before every SCHED_FIFO task. The kernel refuses it to a thread
 * that may not run on all CPUs, and in a container it may refuse both.
 */
static void raise_priority(pid_t tid, uint64_t runtime)
{
	struct priority deadline = {
		sizeof(deadline), SCHED_DEADLINE, MAY_RECLAIM, .runtime = runtime,
		.deadline = PERIOD_NS, .period = PERIOD_NS,
	};
	struct sched_param highest = { sched_get_priority_max(SCHED_FIFO) };

	if (syscall(SYS_sched_setattr, tid, &deadline, 0))
		sched_setscheduler(tid, SCHED_FIFO, &highest);
}

static void rescue(struct pump *pump)
{
	pid_t worker = pump->tids[WORKER];
	struct priority usual = {};

	syscall(SYS_sched_getattr, worker, &usual, sizeof(usual), 0);
	raise_priority(worker, WORKER_NS);
	catch_up(pump, &pump->of_guard);
	syscall(SYS_sched_setattr, worker, &usual, 0);
}

/* Sleeps until there is news, and returns whether that is of a buffer that is filling up. */
static bool is_alarmed(struct pump *pump, struct pollfd *fds)
{
	size_t nr = pump->nr_open;
	int timeout = -1;
	eventfd_t count;

	for (size_t i = 0; i < nr; i++)
		fds[i] = (struct pollfd){ pump->buffers[i].pages_fd, POLLIN };
	fds[nr] = (struct pollfd){ pump->wake_fd, POLLIN };
	while (poll(fds, nr + 1, timeout) > 0 && !fds[nr].revents) {
		for (size_t i = 0; i < nr; i++) {
			if (fds[i].revents & POLLERR) {
				fds[i].fd = -1;
				timeout = NEW_CPU_MS;
			} else if (fds[i].revents) {
				return true;
			}
		}
	}
	eventfd_read(pump->wake_fd, &count);
	return false;
}

static void *guard(void *data)
{
	struct pump *pump = data;
	struct pollfd *fds = must_zalloc(pump->reader->nr_lanes + 1, sizeof(*fds));

	pump->tids[GUARD] = gettid();
	pump->introduce(pump->reader);
	raise_priority(0, GUARD_NS);
	sem_post(&pump->started);
	while (!pump->stops[GUARD])
		if (is_alarmed(pump, fds))
			rescue(pump);
	free(fds);
	return NULL;
}

/* Signals are left to the program's own thread. */
static int start_thread(struct pump *pump, int which, void *(*function)(void *data))
{
	sigset_t all, before;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(&pump->threads[which], NULL, function, pump);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!error)
		await(&pump->started);
	return error;
}

struct pump *pump_start(struct reader *reader, const struct buffer *buffers, size_t nr_open,
			void (*introduce)(struct reader *reader))
{
	struct pump *pump = must_zalloc(1, sizeof(*pump));
	int error;

	pump->reader = reader;
	pump->buffers = buffers;
	pump->nr_open = nr_open;
	pump->introduce = introduce;
	sem_init(&pump->started, 0, 0);
	sem_init(&pump->kick, 0, 0);
	sem_init(&pump->of_main.done, 0, 0);
	sem_init(&pump->of_guard.done, 0, 0);
	pump->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	error = pump->wake_fd < 0 ? errno :
		start_thread(pump, WORKER, work) ?: start_thread(pump, GUARD, guard);
	if (error) {
		pump_stop(pump);
		errno = error;
		return NULL;
	}
	return pump;
}

void pump_watch(struct pump *pump, size_t nr_open)
{
	pump->nr_open = nr_open;
	eventfd_write(pump->wake_fd, 1);
}

void pump_sync(struct pump *pump)
{
	catch_up(pump, &pump->of_main);
}

/* The guard goes first, since it may be waiting for the worker. */
void pump_stop(struct pump *pump)
{
	if (!pump)
		return;
	for (int which = GUARD; which >= WORKER; which--) {
		pump->stops[which] = true;
		eventfd_write(pump->wake_fd, 1);
		sem_post(&pump->kick);
		if (pump->tids[which])
			pthread_join(pump->threads[which], NULL);
	}
	if (pump->wake_fd >= 0)
		close(pump->wake_fd);
	free(pump);
}
