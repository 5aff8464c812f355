// SPDX-License-Identifier: GPL-2.0
/*
 * server SCENE [DEVICE]: a thread named "api" serves five requests, and SCENE makes the third a
 * slow one. Prints as JSON how long that took by the thread's own clock, and the thread's id.
 *
 *	disk	The request needs a lock, whose holder is writing to DEVICE.
 *	chain	The holder is reading a pipe. Its writer waits for a socket, that socket's peer for
 *		a child, and the child computes.
 *	hog	A task of higher priority takes the CPU.
 *
 * This is built without frame pointers, as Debian's programs and its C library are.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REQUESTS	5
#define SLOW_REQUEST	2
#define WRITES		10
#define WORK_NS		30000000
#define PAGE		4096

/* Each such function keeps its name and its frame. */
#define NAMED __attribute__((noipa, optimize("no-optimize-sibling-calls")))

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_held;
static const char *device;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

#define TRY(call) must(call, #call)

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* See lib.sh. */
static long longer(void)
{
	return strtol(getenv("LONGER") ?: "1", NULL, 10);
}

static NAMED void compute(void)
{
	for (long end = now() + WORK_NS * longer(); now() < end;)
		for (int i = 0; i < 10000; i++)
			asm volatile("");
}

static NAMED void save_state(void)
{
	static char block[PAGE] __attribute__((aligned(PAGE)));
	int fd = (int)TRY(open(device, O_WRONLY | O_DIRECT));

	for (long left = WRITES * longer(); left; left--)
		TRY(pwrite(fd, block, sizeof(block), 0));
}

/* Has a new process named @name do @work, and waits until that answers through @fds. */
static NAMED void ask(const char *name, void (*work)(void), const int *fds)
{
	char answer = 0;

	if (TRY(fork())) {
		TRY(fds ? read(fds[0], &answer, 1) : wait(NULL));
		return;
	}
	prctl(PR_SET_NAME, name);
	work();
	if (fds)
		TRY(write(fds[1], &answer, 1));
	_exit(0);
}

static NAMED void run_helper(void)
{
	ask("helper", compute, NULL);
}

static NAMED void query_store(void)
{
	int fds[2];

	TRY(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
	ask("store", run_helper, fds);
}

static NAMED void call_backend(void)
{
	int fds[2];

	TRY(pipe(fds));
	ask("backend", query_store, fds);
}

static NAMED void *flush_loop(void *unused)
{
	prctl(PR_SET_NAME, "flusher");
	pthread_mutex_lock(&state_lock);
	sem_post(&is_held);
	if (device)
		save_state();
	else
		call_backend();
	pthread_mutex_unlock(&state_lock);
	return NULL;
}

static NAMED void *hog(void *unused)
{
	prctl(PR_SET_NAME, "hog");
	TRY(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 2 }));
	sem_post(&is_held);
	pthread_mutex_lock(&state_lock);
	compute();
	pthread_mutex_unlock(&state_lock);
	return NULL;
}

static NAMED void look_up(void)
{
	pthread_mutex_lock(&state_lock);
	pthread_mutex_unlock(&state_lock);
}

static NAMED void handle_request(void (*work)(void))
{
	work();
}

static NAMED void wake_hog(void)
{
	pthread_mutex_unlock(&state_lock);
}

/* Returns what the slow request is to do. */
static void (*set_scene(const char *scene))(void)
{
	int is_hog = !strcmp(scene, "hog");
	pthread_t thread;

	if (is_hog)
		pthread_mutex_lock(&state_lock);
	if (pthread_create(&thread, NULL, is_hog ? hog : flush_loop, NULL))
		errx(1, "cannot start a thread");
	sem_wait(&is_held);
	return is_hog ? wake_hog : look_up;
}

/* A marker is written only where tracefs is. */
static void mark(int fd, const char *text)
{
	if (fd >= 0)
		TRY(write(fd, text, strlen(text)));
}

int main(int argc, char **argv)
{
	int markers = open("/sys/kernel/tracing/trace_marker", O_WRONLY);
	long slowest = 0;

	if (argc < 2)
		errx(2, "usage: server SCENE [DEVICE]");
	device = argv[2];
	prctl(PR_SET_NAME, "api");
	sem_init(&is_held, 0, 0);
	/* The request then begins as soon as the lock is held. */
	TRY(sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){ 1 }));
	for (int i = 0; i < REQUESTS; i++) {
		void (*work)(void) = i == SLOW_REQUEST ? set_scene(argv[1]) : look_up;
		long start = now();

		mark(markers, "request begins");
		handle_request(work);
		mark(markers, "request ends");
		if (i == SLOW_REQUEST)
			slowest = now() - start;
	}
	printf("{\"ns\": %ld, \"pid\": %d}\n", slowest, getpid());
	return 0;
}
