// SPDX-License-Identifier: GPL-2.0
/*
 * Workloads for waits.sh. Each prints its own figures as JSON, with times in nanoseconds.
 *
 * waiters pool THREADS ROUNDS STALL_MS
 *	Each thread sleeps ROUNDS times. Once all are under way, the first thread keeps
 *	the CPU from them for STALL_MS.
 * waiters account PROGRAM ARGUMENT...
 *	Runs the program, and prints the scheduler's figures for it when it has ended.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000LL

static pthread_barrier_t ready;
static long rounds, longest_nap_us;
static atomic_long finished;
static atomic_int wants_cue;
static sem_t cue;
static _Atomic long long latest;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void *take_naps(void *unused)
{
	unsigned int seed = gettid();

	pthread_barrier_wait(&ready);
	for (long i = 0; i < rounds; i++) {
		long nap = rand_r(&seed) % longest_nap_us;
		long long due = now() + nap * 1000, late, known = latest;

		usleep(nap);
		if (atomic_exchange(&wants_cue, 0))
			sem_post(&cue);
		late = now() - due;
		while (late > known && !atomic_compare_exchange_weak(&latest, &known, late))
			;
	}
	finished++;
	for (;;)
		pause();
	return NULL;
}

static void stall_pool(long threads, long stall_ms)
{
	pthread_attr_t small;
	pthread_t thread;

	longest_nap_us = 100000 + 100 * threads;
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 32768);
	pthread_attr_setguardsize(&small, 0);
	pthread_barrier_init(&ready, NULL, threads + 1);
	sem_init(&cue, 0, 0);
	for (long i = 0; i < threads; i++) {
		if (pthread_create(&thread, &small, take_naps, NULL))
			errx(1, "no room for thread %ld", i);
	}
	prctl(PR_SET_NAME, "staller");
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }))
		err(1, "sched_setscheduler");
	pthread_barrier_wait(&ready);
	usleep(longest_nap_us);
	/* On PREEMPT_RT the stall holds timers back too, so it must begin with a thread awake. */
	wants_cue = 1;
	sem_wait(&cue);
	for (long long end = now() + stall_ms * MS; now() < end;)
		;
	while (finished < threads)
		usleep(100000);
	printf("{\"latest\": %lld, ", latest);
}

/* Only a parent can count the switches of threads that are preempted while they exit. */
static int pool(long threads, long stall_ms)
{
	struct rusage usage;
	pid_t child = fork();
	int status;

	if (!child) {
		stall_pool(threads, stall_ms);
		return 0;
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		err(1, "fork or wait4");
	/* A thread's last switch comes too late for the account. */
	printf("\"turns\": %ld}\n", usage.ru_nvcsw + usage.ru_nivcsw + threads);
	return status != 0;
}

static int account(char **command)
{
	char path[64], line[100], *rest;
	long long born, lived, ran, waited;
	struct rusage usage;
	siginfo_t ending;
	FILE *file;
	pid_t child;

	/* No CPU quota delays a real-time task when it reads the clock. */
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){ 1 }))
		err(1, "sched_setscheduler");
	child = fork();
	born = now();
	if (!child) {
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	if (child < 0 || waitid(P_PID, child, &ending, WEXITED | WNOWAIT))
		err(1, "%s", command[0]);
	lived = now() - born;
	/* It tells its parent before it has had its last turn. */
	sleep(1);
	snprintf(path, sizeof(path), "/proc/%d/schedstat", child);
	file = fopen(path, "r");
	if (!file || !fgets(line, sizeof(line), file))
		err(1, "%s", path);
	fclose(file);
	ran = strtoll(line, &rest, 10);
	waited = strtoll(rest, &rest, 10);
	wait4(child, NULL, 0, &usage);
	printf("{\"pid\": %d, \"lived\": %lld, \"ran\": %lld, \"waited\": %lld, ", child, lived,
	       ran, waited);
	printf("\"turns\": %lld, \"slept\": %ld}\n", strtoll(rest, NULL, 10), usage.ru_nvcsw);
	return ending.si_code != CLD_EXITED || ending.si_status;
}

int main(int argc, char **argv)
{
	if (argc == 5 && !strcmp(argv[1], "pool")) {
		rounds = strtol(argv[3], NULL, 10);
		return pool(strtol(argv[2], NULL, 10), strtol(argv[4], NULL, 10));
	}
	if (argc > 2 && !strcmp(argv[1], "account"))
		return account(argv + 2);
	errx(2, "usage: waiters pool THREADS ROUNDS STALL_MS | account PROGRAM ARGUMENT...");
}
