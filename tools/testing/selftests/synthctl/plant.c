// SPDX-License-Identifier: GPL-2.0
/*
 * plant CAUSE MS: a thread named "victim" loses about MS milliseconds to CAUSE, which as a rule is
 * the work of a task named "culprit". Prints as JSON the time that it has lost by its own
 * measure, the time that it has lived, its id, and its figures from schedstat.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POOL_THREADS	11
#define PAGE		4096

static long ns, began;
static int fds[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

#define TRY(call) must(call, #call)

static long clock_of(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static long now(void)
{
	return clock_of(CLOCK_MONOTONIC);
}

static void nap(void)
{
	nanosleep(&(struct timespec){ ns / 1000000000, ns % 1000000000 }, NULL);
}

static void spin(void)
{
	for (long end = now() + ns; now() < end;)
		for (int i = 0; i < 1000; i++)
			asm volatile("");
}

static void start_culprit(void (*work)(void))
{
	if (TRY(fork()))
		return;
	prctl(PR_SET_NAME, "culprit");
	work();
	_exit(0);
}

static void start_thread(void *(*work)(void *))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, work, NULL))
		errx(1, "cannot start a thread");
}

static void write_late(void)
{
	nap();
	TRY(write(fds[1], &ns, sizeof(ns)));
}

static void hog(void)
{
	nap();
	TRY(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	spin();
}

/* The hog wakes while the victim spins, and then keeps it from the CPU for that time. */
static void runnable(void)
{
	start_culprit(hog);
	for (int i = 0; i < 2; i++)
		spin();
	began = now() - ns;
}

static void disk(void)
{
	static char block[PAGE] __attribute__((aligned(PAGE)));
	int fd = (int)TRY(open("/dev/nullb0", O_RDONLY | O_DIRECT));

	for (began = now(); now() < began + ns;)
		TRY(read(fd, block, sizeof(block)));
}

static void *hold_mutex(void *unused)
{
	prctl(PR_SET_NAME, "culprit");
	pthread_mutex_lock(&mutex);
	TRY(write(fds[1], "", 1));
	nap();
	pthread_mutex_unlock(&mutex);
	return NULL;
}

static void lock(void)
{
	TRY(pipe(fds));
	start_thread(hold_mutex);
	TRY(read(fds[0], &began, 1));
	began = now();
	pthread_mutex_lock(&mutex);
}

static void *await_work(void *unused)
{
	static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;
	static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;

	pthread_mutex_lock(&queue);
	while (!pthread_cond_wait(&has_work, &queue))
		;
	return NULL;
}

static void pool(void)
{
	for (int i = 0; i < POOL_THREADS; i++)
		start_thread(await_work);
	lock();
}

static void unlock_late(void)
{
	nap();
	TRY(flock(fds[0], LOCK_UN));
}

static void file_lock(void)
{
	for (int i = 0; i < 2; i++)
		fds[i] = (int)TRY(open("/tmp/planted.lock", O_RDWR | O_CREAT, 0600));
	TRY(flock(fds[0], LOCK_EX));
	start_culprit(unlock_late);
	TRY(flock(fds[1], LOCK_EX));
}

/* Connects fds[1] over the loopback device to the socket that it returns. */
static int connect_locally(int type)
{
	struct sockaddr_in address = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int fd = (int)TRY(socket(AF_INET, type, 0));
	socklen_t size = sizeof(address);

	TRY(bind(fd, (void *)&address, size));
	TRY(getsockname(fd, (void *)&address, &size));
	if (type == SOCK_STREAM)
		TRY(listen(fd, 1));
	fds[1] = (int)TRY(socket(AF_INET, type, 0));
	TRY(connect(fds[1], (void *)&address, size));
	return fd;
}

static void network(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = (int)TRY(epoll_create1(0));

	fds[0] = (int)TRY(accept(connect_locally(SOCK_STREAM), NULL, NULL));
	TRY(epoll_ctl(epoll, EPOLL_CTL_ADD, fds[0], &event));
	start_culprit(write_late);
	TRY(epoll_wait(epoll, &event, 1, -1));
}

static long time_datagrams(int receiver)
{
	long start = now();

	for (int i = 0; i < 1000; i++) {
		TRY(write(fds[1], "", 1));
		TRY(read(receiver, &began, 1));
	}
	return now() - start;
}

/* A long socket filter runs in the softirq that delivers each packet. */
static void interrupted(void)
{
	static struct sock_filter steps[1000];
	struct sock_fprog filter = { sizeof(steps) / sizeof(*steps), steps };
	int receiver = connect_locally(SOCK_DGRAM);
	long plain = time_datagrams(receiver), filtered;

	for (int i = 0; i < filter.len; i++)
		steps[i] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_ADD | BPF_K, 1);
	steps[filter.len - 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 100);
	TRY(setsockopt(receiver, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)));
	filtered = time_datagrams(receiver);
	began = now() - (filtered - plain);
}

static void polled_pipe(void)
{
	TRY(pipe(fds));
	start_culprit(write_late);
	TRY(poll(&(struct pollfd){ .fd = fds[0], .events = POLLIN }, 1, -1));
}

static void child(void)
{
	start_culprit(nap);
	TRY(wait(NULL));
}

/* The caller has set memory.high. What that costs is the time that is not spent on a CPU. */
static void memory(void)
{
	long cpu = clock_of(CLOCK_THREAD_CPUTIME_ID);

	while (now() < began + ns)
		TRY((long)mmap(NULL, 16L * PAGE, PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
	began += clock_of(CLOCK_THREAD_CPUTIME_ID) - cpu;
}

static void continue_late(void)
{
	nap();
	kill(getppid(), SIGCONT);
}

static void stopped(void)
{
	start_culprit(continue_late);
	TRY(raise(SIGSTOP));
}

static void other(void)
{
	fds[1] = (int)TRY(eventfd(0, 0));
	start_culprit(write_late);
	TRY(read(fds[1], fds, sizeof(long)));
}

static const struct {
	const char *name;
	void (*play)(void);
} causes[] = {
	{ "running", spin }, { "interrupted", interrupted }, { "runnable", runnable },
	{ "disk", disk }, { "lock", lock }, { "pool", pool }, { "file-lock", file_lock },
	{ "network", network }, { "pipe", polled_pipe }, { "child", child }, { "memory", memory },
	{ "sleep", nap }, { "stopped", stopped }, { "other", other }, {}
};

int main(int argc, char **argv)
{
	long born = now(), lost, ran, queued;
	char line[64] = "", *rest;
	int cause = 0;

	while (argc == 3 && causes[cause].name && strcmp(causes[cause].name, argv[1]))
		cause++;
	if (argc != 3 || !causes[cause].name)
		errx(2, "usage: plant CAUSE MS");
	ns = strtol(argv[2], NULL, 10) * 1000000;
	prctl(PR_SET_NAME, "victim");
	began = now();
	causes[cause].play();
	lost = now() - began;

	/* The kernel brings the figures up to date at a switch. */
	sched_yield();
	TRY(read((int)TRY(open("/proc/thread-self/schedstat", O_RDONLY)), line, sizeof(line) - 1));
	ran = strtol(line, &rest, 10);
	queued = strtol(rest, NULL, 10);
	printf("{\"ns\": %ld, \"wall\": %ld, \"pid\": %d, \"ran\": %ld, \"queued\": %ld}\n", lost,
	       now() - born, getpid(), ran, queued);
	return 0;
}
