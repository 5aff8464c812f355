// SPDX-License-Identifier: GPL-2.0
/*
 * everyday LOAD [ARGUMENT...]: loads whose calls, locks, files, faults and connections are known.
 * What a test cannot know beforehand is printed as JSON.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#define KEPT __attribute__((noipa))
#define SEMAPHORE __attribute__((section(".probes")))

#define NAP_MS	20
#define PAGE	4096L

unsigned short shop_order__begin_semaphore SEMAPHORE;
unsigned short shop_order__resume_semaphore SEMAPHORE;
unsigned short shop_order__drop_semaphore SEMAPHORE;
unsigned short shop_order__end_semaphore SEMAPHORE;
int shelf = -7;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

KEPT int work_quick(int n) { return n + 1; }
KEPT int work_slow(void) { return usleep(NAP_MS * 1000); }
KEPT int work_deep(int n) { return n ? work_quick(work_deep(n - 1)) : work_slow(); }

/* work_quick() runs @n + 4 times, work_slow() 3 and work_deep() 5 times. */
static void calls(int n, const char *unused)
{
	long start = now();

	work_slow();
	work_slow();
	work_deep(4);
	printf("{ \"ns\": %ld }\n", now() - start);
	for (int i = 0; i < n; i++)
		work_quick(getpgid(0));
}

/* One thread makes the other wait for NAP_MS, once the kernel says that it sleeps. */
static struct {
	pthread_mutex_t mutex;
	int pipe[2], socket[2];
	atomic_int holder, waiter;
	long waited;
} scene = { PTHREAD_MUTEX_INITIALIZER };

static void await_sleep(atomic_int *task)
{
	char path[64], state = 'R';
	FILE *file;

	while (!*task)
		usleep(1000);
	snprintf(path, sizeof(path), "/proc/self/task/%d/stat", *task);
	while (state == 'R') {
		usleep(1000);
		file = fopen(path, "re");
		if (!file || fscanf(file, "%*s %*s %c", &state) != 1)
			err(1, "%s", path);
		fclose(file);
	}
	*task = 0;
}

static void *wait_for_mutex(void *unused)
{
	long start = now();

	scene.waiter = gettid();
	pthread_mutex_lock(&scene.mutex);
	scene.waited += now() - start;
	pthread_mutex_unlock(&scene.mutex);
	return NULL;
}

static void futexes(int n, const char *unused)
{
	pthread_t waiter;

	for (int i = 0; i < n; i++) {
		pthread_mutex_lock(&scene.mutex);
		pthread_create(&waiter, NULL, wait_for_mutex, NULL);
		await_sleep(&scene.waiter);
		usleep(NAP_MS * 1000);
		pthread_mutex_unlock(&scene.mutex);
		pthread_join(waiter, NULL);
	}
	printf("{ \"ns\": %ld, \"lock\": %lu }\n", scene.waited, (unsigned long)&scene.mutex);
}

/* A splice holds the pipe's mutex while it waits for the socket. */
static void *hold_pipe(void *unused)
{
	scene.holder = gettid();
	must(splice(scene.socket[0], NULL, scene.pipe[1], NULL, 1, 0), "splice");
	return NULL;
}

static void *wait_for_pipe(void *unused)
{
	long start = now();

	scene.waiter = gettid();
	must(write(scene.pipe[1], "", 1), "write");
	scene.waited += now() - start;
	return NULL;
}

static void mutexes(int n, const char *unused)
{
	pthread_t holder, waiter;
	char bytes[2];

	must(pipe(scene.pipe), "pipe");
	must(socketpair(AF_UNIX, SOCK_STREAM, 0, scene.socket), "socketpair");
	for (int i = 0; i < n; i++) {
		pthread_create(&holder, NULL, hold_pipe, NULL);
		await_sleep(&scene.holder);
		pthread_create(&waiter, NULL, wait_for_pipe, NULL);
		await_sleep(&scene.waiter);
		usleep(NAP_MS * 1000);
		must(write(scene.socket[1], "", 1), "write");
		pthread_join(holder, NULL);
		pthread_join(waiter, NULL);
		must(read(scene.pipe[0], bytes, sizeof(bytes)), "read");
	}
	printf("{ \"ns\": %ld }\n", scene.waited);
}

/* Each round has one open, three writes, two reads and two fsyncs, and uses a pipe too. */
static void files(int n, const char *path)
{
	char byte = 0;
	struct iovec vector = { &byte, 1 };
	long start = now();

	must(pipe(scene.pipe), "pipe");
	for (int i = 0; i < n; i++) {
		int fd = must(open(path, O_RDWR | O_CREAT, 0600), path);

		must(write(fd, &byte, 1), "write");
		must(pwrite(fd, &byte, 1, 9), "pwrite");
		must(writev(fd, &vector, 1), "writev");
		must(fsync(fd), "fsync");
		must(fdatasync(fd), "fdatasync");
		must(read(fd, &byte, 1), "read");
		must(readv(fd, &vector, 1), "readv");
		must(write(scene.pipe[1], &byte, 1), "write");
		must(read(scene.pipe[0], &byte, 1), "read");
		close(fd);
	}
	printf("{ \"ns\": %ld }\n", now() - start);
}

/* Stops before and after it touches @n new pages, and @n of a file that is not in the cache. */
static void faults(int n, const char *path)
{
	int fd = must(open(path, O_RDONLY), path), sum = 0;
	char *fresh = mmap(NULL, n * PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *stored = mmap(NULL, n * PAGE, PROT_READ, MAP_SHARED, fd, 0);

	must(madvise(stored, n * PAGE, MADV_RANDOM), "madvise");
	raise(SIGSTOP);
	for (int i = 0; i < n; i++) {
		fresh[i * PAGE] = 1;
		sum += stored[i * PAGE];
	}
	work_quick(sum);
	raise(SIGSTOP);
}

/* Connects @n times to a port of its own, and once more after it has closed that. */
static void connects(int n, const char *address)
{
	struct sockaddr_in6 six = { AF_INET6 };
	struct sockaddr_in four = { AF_INET };
	int family = inet_pton(AF_INET6, address, &six.sin6_addr) ? AF_INET6 : AF_INET;
	struct sockaddr *name = family == AF_INET ? (void *)&four : (void *)&six;
	int server = must(socket(family, SOCK_STREAM, 0), "socket");
	socklen_t size = family == AF_INET ? sizeof(four) : sizeof(six);
	long spent = 0;

	inet_pton(AF_INET, address, &four.sin_addr);
	must(bind(server, name, size), address);
	must(getsockname(server, name, &size), "getsockname");
	must(listen(server, 1), "listen");
	for (int i = 0; i <= n; i++) {
		int client = must(socket(family, SOCK_STREAM, 0), "socket");
		long start;

		if (i == n)
			close(server);
		start = now();
		if (connect(client, name, size) ? i < n : i == n)
			err(1, "connect");
		spent += now() - start;
		if (i < n)
			close(must(accept(server, NULL, NULL), "accept"));
		close(client);
	}
	printf("{ \"ns\": %ld, \"port\": %d }\n", spent, ntohs(four.sin_port | six.sin6_port));
}

/* Inlining gives this probe several places. It fires only while somebody listens. */
static inline __attribute__((always_inline)) void order_begins(long id, const char *item)
{
	if (shop_order__begin_semaphore)
		STAP_PROBE4(shop, order__begin, id, item, shelf, 42);
}

/* Order 1 is plain, 2 begins twice, 3 is dropped and still ends, and 4 is only resumed. */
static void orders(int n, const char *unused)
{
	for (long base = 0; base < 10L * n; base += 10) {
		order_begins(base + 1, "tea");
		STAP_PROBE1(shop, order__end, base + 1);
		order_begins(base + 2, "first");
		usleep(10 * NAP_MS * 1000);
		order_begins(base + 2, "second");
		STAP_PROBE1(shop, order__end, base + 2);
		order_begins(base + 3, "dropped");
		STAP_PROBE1(shop, order__drop, base + 3);
		STAP_PROBE1(shop, order__end, base + 3);
		STAP_PROBE2(shop, order__resume, 0, base + 4);
		STAP_PROBE1(shop, order__end, base + 4);
	}
}

static const struct {
	const char *name;
	void (*run)(int n, const char *argument);
} loads[] = {
	{ "calls", calls }, { "futexes", futexes }, { "mutexes", mutexes }, { "files", files },
	{ "faults", faults }, { "connects", connects }, { "orders", orders },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 2 && i < sizeof(loads) / sizeof(*loads); i++)
		if (!strcmp(argv[1], loads[i].name)) {
			loads[i].run(strtol(argv[2], NULL, 10), argv[3]);
			return 0;
		}
	errx(2, "usage: everyday LOAD COUNT [ARGUMENT]");
}
