/* SPDX-License-Identifier: GPL-2.0 */
/* The paths of cgroup2 groups. Events know a group by its id, the inode number of its folder. */
#ifndef SYSTEM_CGROUPS_H
#define SYSTEM_CGROUPS_H

#include "system/visit.h"

const char *cgroup_mount(void);
void cgroups_visit(name_visitor visit, void *data);
const char *cgroup_path(uint64_t id);
void cgroup_remember(uint64_t id, const char *path);

#endif /* SYSTEM_CGROUPS_H */
