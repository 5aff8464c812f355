// SPDX-License-Identifier: GPL-2.0
/*
 * chains SCENE [NUMBER]: waits and runs in call chains that the tests know. It uses the shared C
 * library, which has no frame pointers, and is built both with and without its own.
 */
#include <dlfcn.h>
#include <err.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* A function that stays one, with a frame of its own. */
#define FRAME __attribute__((noipa))

#define ROUNDS	10
#define NAP_US	10000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;
static const char *operand;
static _Atomic pid_t worker;
static int ends[2];

static FRAME void inner(void)
{
	usleep(NAP_US);
}

static FRAME void left(void)
{
	inner();
}

/* Its frame is as large as that of left(), so that only a return address tells the two apart. */
static FRAME void right(void)
{
	inner();
}

static FRAME void naps(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		left();
		right();
		right();
	}
}

/* The name that C++ gives shop::Cart::add(int) */
#define cart_add _ZN4shop4Cart3addEi

static FRAME void cart_add(void)
{
	inner();
}

static FRAME void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		inner();
}

static FRAME void deep(void)
{
	recurse(atoi(operand));
}

static bool worker_sleeps(void)
{
	char path[64], state = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/task/%d/stat", worker);
	file = fopen(path, "r");
	if (!file)
		return false;
	if (fscanf(file, "%*d %*s %c", &state) != 1)
		err(1, "%s", path);
	fclose(file);
	return state == 'S';
}

/* So that each round wakes it, however slow the machine is. */
static void await_worker(void)
{
	do
		inner();
	while (!worker_sleeps());
}

static FRAME void *wait_for_work(void *unused)
{
	worker = gettid();
	pthread_mutex_lock(&lock);
	for (;;)
		pthread_cond_wait(&has_work, &lock);
	return NULL;
}

static FRAME void give_work(void)
{
	pthread_cond_signal(&has_work);
}

static void start(void *(*function)(void *))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, NULL))
		errx(1, "no thread");
	pthread_setname_np(thread, "worker");
}

static FRAME void pool(void)
{
	start(wait_for_work);
	for (int i = 0; i < ROUNDS; i++) {
		await_worker();
		give_work();
	}
	await_worker();
}

/* Both threads sleep for good once this has printed its line. */
static FRAME void stuck(void)
{
	start(wait_for_work);
	await_worker();
	puts("stuck");
	fflush(stdout);
	pause();
}

static FRAME void *receive(void *unused)
{
	char byte;

	worker = gettid();
	while (read(ends[0], &byte, 1) == 1)
		;
	return NULL;
}

/* The wakeup of a receiver on the same machine is deep in the sender's kernel stack. */
static FRAME void send_packets(void)
{
	struct sockaddr_in address = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);

	ends[0] = socket(AF_INET, SOCK_DGRAM, 0);
	ends[1] = socket(AF_INET, SOCK_DGRAM, 0);
	if (bind(ends[0], (void *)&address, size) ||
	    getsockname(ends[0], (void *)&address, &size) ||
	    connect(ends[1], (void *)&address, size))
		err(1, "socket");
	start(receive);
	for (int i = 0; i < ROUNDS; i++) {
		await_worker();
		if (write(ends[1], "x", 1) != 1)
			err(1, "write");
	}
	await_worker();
}

static long cpu_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

/* It asks the time seldom, as that takes long in a kernel with checkers. */
static FRAME long burn(long ms)
{
	long from = cpu_ns();

	while (cpu_ns() - from < ms * 1000000)
		for (int i = 0; i < 2000000; i++)
			__asm__ volatile("");
	return cpu_ns() - from;
}

static FRAME long light(void)
{
	return burn(100);
}

static FRAME long heavy(void)
{
	return burn(300);
}

/* Prints the CPU time of the two. */
static FRAME void work(void)
{
	long first = light(), second;

	naps();
	second = heavy();
	printf("%ld\n%ld\n", first, second);
}

/* Calls inner() through code that it makes, and names that as a JIT compiler would. */
static FRAME void compile(void)
{
#ifdef __x86_64__
	/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
	static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#else
	/* stp x29,x30,[sp,#-16]!; mov x29,sp; blr x0; ldp x29,x30,[sp],#16; ret */
	static const unsigned int code[] = {
		0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0,
	};
#endif
	char path[64], *made = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (made == MAP_FAILED || !map)
		err(1, "%s", path);
	memcpy(made, code, sizeof(code));
	__builtin___clear_cache(made, made + sizeof(code));
	fprintf(map, "%lx %zx %s\n", (unsigned long)made, sizeof(code), operand);
	fclose(map);
	for (int i = 0; i < ROUNDS; i++)
		((void (*)(void (*)(void)))made)(inner);
}

static FRAME int compare(const void *a, const void *b)
{
	inner();
	return 0;
}

/* The C library calls back, and its frames hide this one from the frame pointers. */
static FRAME void sort(void)
{
	qsort(ends, 2, sizeof(*ends), compare);
}

/* The two libraries are alike but for a name, and the second takes the place of the first. */
static FRAME void plugins(void)
{
	static const char *const paths[] = { "./first.so", "./second.so" };

	for (int i = 0; i < 2; i++) {
		void *library = dlopen(paths[i], RTLD_NOW);

		if (!library)
			errx(1, "%s", dlerror());
		for (int round = 0; round < ROUNDS * (1 + i); round++)
			((void (*)(void (*)(void)))dlsym(library, "enter"))(inner);
		dlclose(library);
		sleep(atoi(operand));
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "naps", naps }, { "cart", cart_add }, { "deep", deep }, { "pool", pool },
		{ "stuck", stuck }, { "packets", send_packets }, { "work", work },
		{ "compile", compile }, { "sort", sort }, { "plugins", plugins },
	};

	operand = argc > 2 ? argv[2] : "0";
	for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	errx(2, "no such scene");
}
