/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps mappings.h up to date, from /proc and from what perf tells about every process. */
#ifndef SYSTEM_MAP_WATCH_H
#define SYSTEM_MAP_WATCH_H

int map_watch_start(void);
/* Takes in all that has happened so far. Any thread may call it, even without a watch. */
void map_watch_update(void);
void map_watch_stop(void);

#endif /* SYSTEM_MAP_WATCH_H */
