// SPDX-License-Identifier: GPL-2.0
/* Opens a perf event on each CPU, and takes records out of its buffers. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "system/perf_rings.h"
#include "util/util.h"

static int open_ring(struct perf_ring *ring, struct perf_event_attr *attr, int cpu, size_t bytes)
{
	void *page;

	ring->fd = syscall(SYS_perf_event_open, attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (ring->fd < 0)
		return errno == ENODEV ? 0 : -1;
	page = mmap(NULL, getpagesize() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
	if (page == MAP_FAILED)
		return -1;
	ring->page = page;
	return 0;
}

int perf_rings_open(struct perf_rings *rings, struct perf_event_attr *attr, size_t bytes)
{
	int cpus = get_nprocs_conf();

	attr->size = sizeof(*attr);
	*rings = (struct perf_rings){ must_zalloc(cpus, sizeof(*rings->at)), 0, bytes };
	for (int cpu = 0; cpu < cpus; cpu++) {
		if (open_ring(&rings->at[rings->nr++], attr, cpu, bytes)) {
			perf_rings_close(rings);
			return -1;
		}
	}
	return 0;
}

void perf_rings_close(struct perf_rings *rings)
{
	int saved = errno;

	for (size_t i = 0; i < rings->nr; i++) {
		if (rings->at[i].page)
			munmap(rings->at[i].page, getpagesize() + rings->bytes);
		if (rings->at[i].fd >= 0)
			close(rings->at[i].fd);
	}
	free(rings->at);
	*rings = (struct perf_rings){};
	errno = saved;
}

/* A record may wrap around the end of the buffer, but its header never does. */
struct perf_event_header *perf_ring_take(struct perf_ring *ring)
{
	struct perf_event_mmap_page *page = ring->page;
	size_t at, size, first;
	const char *data;
	char *copy;

	/* Pairs with the kernel's barrier between writing a record and moving the head. */
	if (!page || __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) == page->data_tail)
		return NULL;
	data = (const char *)page + page->data_offset;
	at = page->data_tail % page->data_size;
	size = ((const struct perf_event_header *)(data + at))->size;
	first = MIN(size, page->data_size - at);
	copy = must(malloc(size));
	memcpy(copy, data + at, first);
	memcpy(copy + first, data, size - first);
	/* The kernel may reuse the room once it sees this. */
	__atomic_store_n(&page->data_tail, page->data_tail + size, __ATOMIC_RELEASE);
	return (struct perf_event_header *)copy;
}

static void *wait_and_read(void *data)
{
	autofree struct pollfd *fds = NULL;
	const struct perf_watch *watch = data;
	size_t nr = 0;

	fds = must_zalloc(1 + watch->nr * get_nprocs_conf(), sizeof(*fds));
	fds[nr++] = (struct pollfd){ watch->stop_fd, POLLIN };
	for (size_t i = 0; i < watch->nr; i++)
		for (size_t cpu = 0; cpu < watch->rings[i].nr; cpu++)
			fds[nr++] = (struct pollfd){ watch->rings[i].at[cpu].fd, POLLIN };
	while (poll(fds, nr, -1) >= 0 && !fds[0].revents) {
		for (size_t i = 1; i < nr; i++)
			if (fds[i].revents & ~POLLIN)
				fds[i].fd = -1;
		watch->read();
	}
	return NULL;
}

/* Signals are for the main thread. */
int perf_watch_start(struct perf_watch *watch, const struct perf_rings *rings, size_t nr,
		     void (*read)(void))
{
	pthread_attr_t attributes;
	sigset_t all;
	int error;

	*watch = (struct perf_watch){ rings, nr, read, .stop_fd = eventfd(0, EFD_CLOEXEC) };
	if (watch->stop_fd < 0)
		return -1;
	sigfillset(&all);
	pthread_attr_init(&attributes);
	error = pthread_attr_setsigmask_np(&attributes, &all) ?:
		pthread_create(&watch->thread, &attributes, wait_and_read, watch);
	pthread_attr_destroy(&attributes);
	watch->is_on = !error;
	if (error)
		close(watch->stop_fd);
	errno = error;
	return error ? -1 : 0;
}

void perf_watch_stop(struct perf_watch *watch)
{
	if (!watch->is_on)
		return;
	eventfd_write(watch->stop_fd, 1);
	pthread_join(watch->thread, NULL);
	close(watch->stop_fd);
	watch->is_on = false;
}
