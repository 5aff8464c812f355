// SPDX-License-Identifier: GPL-2.0
/* Each load fires one kind of event, a known number of times for each call. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "loads.h"
#include "modules/bench_waits.h"

#define NAMES		64
#define BLOCK_SIZE	4096

uint64_t keys = 1;
static int file, ping[2], pong[2];
static char names[NAMES][16];
static pid_t self;
static struct sockaddr_in own = { AF_INET };
static volatile char *page;

long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static void open_file(void)
{
	file = must(memfd_create("load", 0), "memfd_create");
}

static void seek(uint64_t call)
{
	must(lseek(file, call % keys, SEEK_SET), "lseek");
}

/* Consecutive numbers would flatter a multiplicative hash, so mix them well. */
static void seek_new_key(uint64_t call)
{
	uint64_t mixed = (call + 1) * 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
	must(lseek(file, (mixed ^ mixed >> 32) >> 2, SEEK_SET), "lseek");
}

/* The stride is a prime, so a round visits early and late rows alike. */
static void seek_scattered(uint64_t call)
{
	seek_new_key(call * 7919 % keys);
}

static void make_names(void)
{
	for (int i = 0; i < NAMES; i++)
		snprintf(names[i], sizeof(names[i]), "worker-%d", i);
}

static void rename_task(uint64_t call)
{
	must(prctl(PR_SET_NAME, names[call % NAMES]), "prctl");
}

/*
 * At one real-time priority neither side preempts the other, so each write
 * finds its reader asleep: a round trip is exactly two wakeups and two switches.
 */
static void start_partner(void)
{
	char ball;

	must(pipe(ping), "pipe");
	must(pipe(pong), "pipe");
	if (must(fork(), "fork")) {
		sched_yield();
		return;
	}
	close(ping[1]);
	while (read(ping[0], &ball, 1) == 1)
		must(write(pong[1], &ball, 1), "write");
	_exit(0);
}

static void ping_pong(uint64_t call)
{
	char ball = 0;

	must(write(ping[1], &ball, 1), "write");
	must(read(pong[0], &ball, 1), "read");
}

static void ignore_signal(void)
{
	self = getpid();
	signal(SIGUSR1, SIG_IGN);
}

static void send_signal(uint64_t call)
{
	must(kill(self, SIGUSR1), "kill");
}

/* More than eight vectors take one kmalloc(), which is freed at once and not by RCU. */
static void allocate(uint64_t call)
{
	static const struct iovec empty[9];

	must(readv(file, empty, sizeof(empty) / sizeof(*empty)), "readv");
}

/* This disk completes a request in the call that issues it. */
static void open_disk(void)
{
	file = must(open("/dev/nullb0", O_RDONLY | O_DIRECT), "/dev/nullb0");
}

static void read_block(uint64_t call)
{
	static char block[BLOCK_SIZE] __attribute__((aligned(BLOCK_SIZE)));

	must(pread(file, block, sizeof(block), call % keys * sizeof(block)), "pread");
}

/* The emulated port interrupts at once, twice for each byte. */
static void open_port(void)
{
	file = must(open("/dev/ttyS1", O_WRONLY | O_NOCTTY | O_NONBLOCK), "/dev/ttyS1");
}

static void write_byte(uint64_t call)
{
	must(write(file, "x", 1), "write");
}

static void bind_socket(int type)
{
	socklen_t size = sizeof(own);

	own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	file = must(socket(AF_INET, type, 0), "socket");
	must(bind(file, (struct sockaddr *)&own, size), "bind");
	must(getsockname(file, (struct sockaddr *)&own, &size), "getsockname");
}

/* A datagram to the sender's own socket takes one NET_RX softirq. */
static void open_socket(void)
{
	bind_socket(SOCK_DGRAM);
	must(connect(file, (struct sockaddr *)&own, sizeof(own)), "connect");
}

static void echo_byte(uint64_t call)
{
	char byte;

	write_byte(call);
	must(read(file, &byte, 1), "read");
}

static void open_server(void)
{
	bind_socket(SOCK_STREAM);
	must(listen(file, 1), "listen");
}

/* A reset leaves no socket in TIME_WAIT, so each connection costs the same. */
static void connect_and_reset(uint64_t call)
{
	static const struct linger at_once = { .l_onoff = 1 };
	int client = must(socket(AF_INET, SOCK_STREAM, 0), "socket"), served;

	must(connect(client, (struct sockaddr *)&own, sizeof(own)), "connect");
	served = must(accept(file, NULL, NULL), "accept");
	must(setsockopt(client, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once)), "SO_LINGER");
	close(client);
	close(served);
}

static void map_page(void)
{
	page = mmap(NULL, BLOCK_SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (page == MAP_FAILED)
		err(1, "mmap");
}

/* A read maps the page of zeroes, so nothing is allocated. */
static void fault(uint64_t call)
{
	must(madvise((void *)page, BLOCK_SIZE + *page, MADV_DONTNEED), "madvise");
}

static void open_cached_file(void)
{
	file = must(open("/tmp/disk/data", O_RDWR | O_CREAT | O_NOATIME, 0600), "/tmp/disk/data");
	write_byte(0);
	must(fsync(file), "fsync");
}

static void read_byte(uint64_t call)
{
	char byte;

	must(pread(file, &byte, 1, 0), "pread");
}

static void open_waits(void)
{
	file = must(open("/dev/" BENCH_WAITS_DEVICE, O_RDONLY), BENCH_WAITS_DEVICE);
}

static void reclaim(uint64_t call)
{
	must(ioctl(file, BENCH_WAITS_RECLAIM), "ioctl");
}

/* As in start_partner(), neither side preempts the other. */
static void start_holder(void)
{
	open_waits();
	if (must(fork(), "fork")) {
		sched_yield();
		return;
	}
	must(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
	while (!ioctl(file, BENCH_WAITS_HOLD))
		sched_yield();
	_exit(0);
}

static void contend(uint64_t call)
{
	must(ioctl(file, BENCH_WAITS_ASK), "ioctl");
	sched_yield();
}

const struct load loads[] = {
	{ "seek",	open_file,	seek,		1 },
	{ "scatter",	open_file,	seek_scattered,	1 },
	{ "new-keys",	open_file,	seek_new_key,	1 },
	{ "rename",	make_names,	rename_task,	1 },
	{ "ping-pong",	start_partner,	ping_pong,	2 },
	{ "signal",	ignore_signal,	send_signal,	1 },
	{ "allocate",	open_file,	allocate,	1 },
	{ "disk",	open_disk,	read_block,	1 },
	{ "serial",	open_port,	write_byte,	2 },
	{ "loopback",	open_socket,	echo_byte,	1 },
	{ "connect",	open_server,	connect_and_reset, 1, 32 },
	{ "fault",	map_page,	fault,		1 },
	{ "read",	open_cached_file, read_byte,	1 },
	{ "reclaim",	open_waits,	reclaim,	1, 32 },
	{ "contend",	start_holder,	contend,	1 },
	{}
};
