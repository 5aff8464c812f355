// SPDX-License-Identifier: GPL-2.0
/*
 * wait_scene SCENE [ARGUMENT...]: makes a thread called "victim" wait for a CPU, in a way
 * whose cause is known. It prints NAME=NUMBER lines with what the threads saw by their own
 * clocks, in nanoseconds. The scenes are in the table at the end.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000LL

/**
 * struct actor - a thread that waits for its cue, and then plays its part once
 * @name: its name
 * @priority: its real-time priority, or 0 for an ordinary thread
 * @play: its part
 * @time: a parameter of the part
 * @cpu: where it runs
 * @cgroup: a threaded cgroup for it to join, or NULL
 */
struct actor {
	const char *name;
	int priority;
	void (*play)(struct actor *self);
	long long time;
	int cpu;
	const char *cgroup;
	pid_t tid;
	pthread_t thread;
	sem_t cue;
};

static sem_t ready;
static atomic_bool over;
static _Atomic long long woken;
static char **arguments;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void place(pid_t tid, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(tid, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

static void set_priority(int priority)
{
	struct sched_param param = { priority };

	if (sched_setscheduler(0, priority ? SCHED_FIFO : SCHED_OTHER, &param))
		err(1, "priority %d", priority);
}

static void join_cgroup(const char *cgroup, const char *file, pid_t id)
{
	char path[4096];
	FILE *stream;

	snprintf(path, sizeof(path), "%s/%s", cgroup, file);
	stream = fopen(path, "w");
	if (!stream || fprintf(stream, "%d\n", id) < 0 || fclose(stream))
		err(1, "%s", path);
}

static void *act(void *data)
{
	struct actor *self = data;

	self->tid = gettid();
	place(0, self->cpu);
	set_priority(self->priority);
	sem_post(&ready);
	sem_wait(&self->cue);
	self->play(self);
	return NULL;
}

/* The thread gets its name only once it sleeps, so that its start is no part of the scene. */
static void cast(struct actor *actor)
{
	sem_init(&actor->cue, 0, 0);
	if (pthread_create(&actor->thread, NULL, act, actor))
		errx(1, "no thread for %s", actor->name);
	sem_wait(&ready);
	usleep(20000);
	if (actor->cgroup)
		join_cgroup(actor->cgroup, "cgroup.threads", actor->tid);
	pthread_setname_np(actor->thread, actor->name);
	printf("%s_pid=%d\n", actor->name, actor->tid);
}

static void cue(struct actor *actor)
{
	sem_post(&actor->cue);
}

static void spin_for(long long time)
{
	for (long long end = now() + time; now() < end;)
		;
}

static void spin(struct actor *self)
{
	long long begin = now();

	spin_for(self->time);
	self->time = now() - begin;
}

static void spin_until_over(struct actor *self)
{
	while (!over)
		;
}

static void suffer(struct actor *self)
{
	self->time = now() - woken;
	over = true;
	/* Its exit is no part of the scene. */
	prctl(PR_SET_NAME, "leaving");
}

static struct actor victim = { "victim", 10, .play = suffer };

static void wake_victim(void)
{
	woken = now();
	cue(&victim);
}

static void await(struct actor *actor)
{
	pthread_join(actor->thread, NULL);
	printf("%s_time=%lld\n", actor->name, actor->time);
}

static _Atomic long long crowd_end;

static void take_turns(struct actor *self)
{
	long long unset = 0;

	atomic_compare_exchange_strong(&crowd_end, &unset, now() + 400 * MS);
	for (self->time = 0; now() < crowd_end; self->time++)
		sched_yield();
}

/* After the hog, eight threads take short turns for longer than it ran. */
static void crowd(void)
{
	struct actor hog = { "hog", 50, .play = spin, .time = 300 * MS }, extras[8];

	cast(&victim);
	cast(&hog);
	for (int i = 0; i < 8; i++) {
		extras[i] = (struct actor){ "extra", 40, .play = take_turns };
		cast(&extras[i]);
	}
	wake_victim();
	cue(&hog);
	for (int i = 0; i < 8; i++)
		cue(&extras[i]);
	await(&victim);
	await(&hog);
	for (int i = 0; i < 8; i++)
		await(&extras[i]);
}

static void spin_and_wake(struct actor *self)
{
	spin(self);
	wake_victim();
}

/* A task has had the CPU for long when the wait begins, and then leaves it to the hog. */
static void latecomer(void)
{
	struct actor earlier = { "earlier", 50, .play = spin_and_wake, .time = 400 * MS };
	struct actor hog = { "hog", 40, .play = spin, .time = 200 * MS };

	cast(&victim);
	cast(&earlier);
	cast(&hog);
	cue(&earlier);
	cue(&hog);
	await(&victim);
	await(&earlier);
	await(&hog);
}

static atomic_bool moved;
static int nr_moves = 1;

static void spin_until_moved(struct actor *self)
{
	while (!moved)
		;
}

static void spin_and_move(struct actor *self)
{
	wake_victim();
	spin(self);
	for (int i = 1; i <= nr_moves; i++)
		place(victim.tid, i % 2);
	moved = true;
	spin_until_over(self);
}

/* The victim waits behind the hog, and then briefly on a CPU that a bystander has had all along. */
static void migration(void)
{
	struct actor bystander = { "bystander", 50, .play = spin_until_moved, .cpu = 1 };
	struct actor hog = { "hog", 50, .play = spin_and_move, .time = 600 * MS };

	cast(&victim);
	cast(&bystander);
	cast(&hog);
	cue(&bystander);
	cue(&hog);
	await(&victim);
	await(&bystander);
	await(&hog);
}

/* The same, but at the end the victim is moved to and fro. */
static void tossed(void)
{
	nr_moves = 21;
	migration();
}

static long read_throttled_periods(const char *cgroup)
{
	char path[4096], line[100];
	long periods = -1;
	FILE *stream;

	snprintf(path, sizeof(path), "%s/cpu.stat", cgroup);
	stream = fopen(path, "r");
	if (!stream)
		err(1, "%s", path);
	while (fgets(line, sizeof(line), stream)) {
		if (!strncmp(line, "nr_throttled ", strlen("nr_throttled ")))
			periods = strtol(strchr(line, ' '), NULL, 10);
	}
	fclose(stream);
	return periods;
}

/*
 * The arguments are a cgroup with a small quota for a period of one second, and the cgroup
 * for the victim, which is that or below. Both are threaded, and their domain is the parent
 * of the first. The victim is woken early in a period, when a burner has used up the quota.
 * A bystander from outside has the CPU meanwhile.
 */
static void throttling(void (*rescue)(const char *domain))
{
	struct actor burner = { "burner", 0, .play = spin_until_over, .cgroup = arguments[1] };
	struct actor bystander = { "bystander", 0, .play = spin_until_over };
	char domain[4096];
	long periods;

	snprintf(domain, sizeof(domain), "%s/..", arguments[0]);
	join_cgroup(domain, "cgroup.procs", getpid());
	victim.priority = 0;
	victim.cgroup = arguments[1];
	cast(&victim);
	cast(&burner);
	cast(&bystander);
	periods = read_throttled_periods(arguments[0]);
	cue(&burner);
	while (read_throttled_periods(arguments[0]) == periods)
		usleep(20000);
	usleep(200000);
	cue(&bystander);
	wake_victim();
	if (rescue) {
		usleep(300000);
		rescue(domain);
	}
	await(&victim);
	await(&bystander);
	await(&burner);
}

static void throttled(void)
{
	throttling(NULL);
}

static void leave_cgroup(const char *domain)
{
	join_cgroup(domain, "cgroup.threads", victim.tid);
}

static void regrouped(void)
{
	throttling(leave_cgroup);
}

static const struct {
	const char *name;
	int nr_arguments;
	void (*play)(void);
} scenes[] = {
	{ "crowd", 0, crowd },
	{ "latecomer", 0, latecomer },
	{ "migration", 0, migration },
	{ "tossed", 0, tossed },
	{ "throttled", 2, throttled },
	{ "regrouped", 2, regrouped },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (argc != 2 + scenes[i].nr_arguments || strcmp(argv[1], scenes[i].name) != 0)
			continue;
		arguments = argv + 2;
		sem_init(&ready, 0, 0);
		place(0, 0);
		set_priority(90);
		scenes[i].play();
		return 0;
	}
	errx(2, "usage: wait_scene SCENE [ARGUMENT...]");
}
