// SPDX-License-Identifier: GPL-2.0
/* caller JOB [A [B]]: makes known calls of its own functions and of the kernel. */
#include <err.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <linux/sched.h>

#include "twin.h"

#define MS		1000000L
#define NO_FILE		1000
#define SMALL_STACK	(128 * 1024UL)

/* Stays a function of its own, under its own name. */
#define PROBED		__attribute__((noipa))

static void nap(long ms)
{
	if (ms)
		nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * MS }, NULL);
}

/* Returns @depth. Each level sleeps before it goes deeper. */
static PROBED long descend(long depth, long ms)
{
	nap(ms);
	if (depth)
		descend(depth - 1, ms);
	asm volatile("");
	return depth;
}

static void recursion(long depth, long ms)
{
	descend(depth - 1, ms);
}

/* Stays alive afterwards. */
static void recursion_then_wait(long depth, long ms)
{
	descend(depth - 1, ms);
	pause();
}

static void pong(long depth, long ms);

/* These two jump to each other, so all their calls have one frame. */
static PROBED void ping(long depth, long ms)
{
	nap(ms);
	if (depth)
		pong(depth - 1, ms);
}

static PROBED void pong(long depth, long ms)
{
	ping(depth, ms);
}

static void tail_calls(long depth, long ms)
{
	ping(depth - 1, ms);
}

static jmp_buf escape;

static PROBED void maybe_return(long returns)
{
	if (!returns)
		longjmp(escape, 1);
}

/* A call that never returns, a pause, and then in the same frame a quick one that does. */
static void jumps(long ms, long b)
{
	if (!setjmp(escape))
		maybe_return(0);
	nap(ms);
	maybe_return(1);
}

static PROBED void twin(void)
{
	asm volatile("");
}

static void twins(long own, long others)
{
	for (long i = 0; i < own; i++)
		twin();
	call_other_twin(others);
}

static pthread_barrier_t barrier;

static void in_threads(long count, void *(*work)(void *number))
{
	pthread_t *threads = calloc(count, sizeof(*threads));
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, SMALL_STACK);
	pthread_attr_setguardsize(&attributes, 0);
	if (!threads || pthread_barrier_init(&barrier, NULL, count))
		errx(1, "out of memory");
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], &attributes, work, (void *)i))
			errx(1, "cannot start thread %ld", i);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
}

/* Two events with a number of our choice, which nothing else makes. */
static void start(long number)
{
	lseek(NO_FILE, number, SEEK_SET);
}

static void end(long number)
{
	syscall(SYS_ftruncate, NO_FILE, number);
}

static void *start_wait_end(void *number)
{
	start((long)number);
	pthread_barrier_wait(&barrier);
	end((long)number + 7);
	return NULL;
}

/* All threads have made their start before any makes its end. */
static void crowd(long count, long b)
{
	in_threads(count, start_wait_end);
}

static void all_starts_first(long count, long b)
{
	for (long i = 0; i < count; i++)
		start(i);
	for (long i = 0; i < count; i++)
		end(i);
}

static void starts_and_ends(long a, long b)
{
	end(1);
	start(1);
	end(2);
	end(3);
	start(2);
	end(4);
	start(9);
	end(5);
}

static int channel[2];

static long unstarted;

/* The last thread ends the wait of all, once the others have had time to begin theirs. */
static void *await_channel(void *unused)
{
	fd_set readable;

	FD_ZERO(&readable);
	FD_SET(channel[0], &readable);
	if (!__atomic_sub_fetch(&unstarted, 1, __ATOMIC_RELAXED)) {
		nap(500);
		close(channel[1]);
	}
	select(channel[0] + 1, &readable, NULL, NULL, NULL);
	return NULL;
}

static void selects(long count, long b)
{
	if (pipe(channel))
		err(1, "pipe");
	unstarted = count;
	in_threads(count, await_channel);
}

static void *exec_self(void *unused)
{
	long id = gettid();

	if (write(channel[1], &id, sizeof(id)) < 0)
		err(1, "write");
	execl("/proc/self/exe", "caller", "twins", NULL);
	err(1, "exec");
}

/* A second thread execs. After @ms, a new child gets the id which that thread had. */
static void reused_thread_id(long ms, long b)
{
	struct clone_args arguments = { .exit_signal = SIGCHLD, .set_tid_size = 1 };
	pid_t wanted;
	long id;

	if (pipe(channel))
		err(1, "pipe");
	if (!fork())
		in_threads(1, exec_self);
	if (wait(NULL) < 0 || read(channel[0], &id, sizeof(id)) < 0)
		err(1, "child");
	nap(ms);
	wanted = id;
	arguments.set_tid = (unsigned long)&wanted;
	if (!syscall(SYS_clone3, &arguments, sizeof(arguments)))
		_exit(0);
	if (wait(NULL) != wanted)
		err(1, "clone3");
}

/* @count calls with the number @id, and no good argument. */
static void by_number(long id, long count)
{
	for (long i = 0; i < count; i++)
		syscall(id, -1, 0, 0, 0);
}

static int set_timer(int fd, int flags, long ns)
{
	struct itimerspec time = { .it_value = { ns / (1000 * MS), ns % (1000 * MS) } };

	if (fd < 0)
		fd = timerfd_create(CLOCK_MONOTONIC, 0);
	if (timerfd_settime(fd, flags, &time, NULL))
		err(1, "timerfd");
	return fd;
}

/* Event loops set the time 1 ns to mean "at once". */
static void past_deadlines(long count, long b)
{
	int fd = -1;

	for (long i = 0, expiries; i < count; i++) {
		fd = set_timer(fd, TFD_TIMER_ABSTIME, 1);
		if (read(fd, &expiries, sizeof(expiries)) < 0)
			err(1, "read");
	}
}

/* Each is a timer of its own, which is due after @ms. It returns when all would be overdue. */
static void cancelled_timers(long count, long ms)
{
	if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){ count + 100, count + 100 }))
		err(1, "setrlimit");
	for (long i = 0; i < count; i++)
		set_timer(set_timer(-1, 0, ms * MS), 0, 0);
	nap(ms + 100);
}

static const struct {
	const char *name;
	void (*run)(long a, long b);
} jobs[] = {
	{ "recursion", recursion },
	{ "recursion-then-wait", recursion_then_wait },
	{ "tail-calls", tail_calls },
	{ "jumps", jumps },
	{ "twins", twins },
	{ "crowd", crowd },
	{ "all-starts-first", all_starts_first },
	{ "starts-and-ends", starts_and_ends },
	{ "selects", selects },
	{ "reused-thread-id", reused_thread_id },
	{ "by-number", by_number },
	{ "past-deadlines", past_deadlines },
	{ "cancelled-timers", cancelled_timers },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof(jobs) / sizeof(*jobs); i++) {
		if (strcmp(argv[1], jobs[i].name))
			continue;
		jobs[i].run(argc > 2 ? strtol(argv[2], NULL, 0) : 0,
			    argc > 3 ? strtol(argv[3], NULL, 0) : 0);
		return 0;
	}
	errx(2, "usage: caller JOB [A [B]]");
}
