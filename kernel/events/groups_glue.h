/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Joins the policy in groups.c to core.c, and supplies the hooks that
 * groups_hooks.h declares. These files are built on core.c's static functions,
 * which is why it includes them.
 */
#ifndef _KERNEL_EVENTS_GROUPS_GLUE_H
#define _KERNEL_EVENTS_GROUPS_GLUE_H

#include "groups_driver.h"
#ifdef CONFIG_CGROUP_PERF
#include "groups_clock.h"
#endif
#include "groups_event.h"
#include "groups_fork.h"
#include "groups_switch.h"
#include "groups_timer.h"

#endif /* _KERNEL_EVENTS_GROUPS_GLUE_H */
