/* SPDX-License-Identifier: GPL-2.0 */
/* The ioctls of the device that bench_waits.c makes. */
#ifndef BENCH_WAITS_H
#define BENCH_WAITS_H

#include <linux/ioctl.h>

#define BENCH_WAITS_DEVICE	"bench_waits"

/* Holds a mutex until another task asks for it. */
#define BENCH_WAITS_HOLD	_IO('b', 0)
/* Asks for that mutex, waits for it, and lets go. */
#define BENCH_WAITS_ASK		_IO('b', 1)
/* Fires the events of one direct reclaim. */
#define BENCH_WAITS_RECLAIM	_IO('b', 2)

#endif
