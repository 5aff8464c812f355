// SPDX-License-Identifier: GPL-2.0
/*
 * Joins the policy to perf's core, and supplies the hooks that hooks.h declares.
 * The files below are built on the core's static functions. So the core includes
 * this file at its end, and none of them is compiled alone.
 */
#include <linux/hash.h>

#include "policy.h"

#include "core_driver.c"
#ifdef CONFIG_CGROUP_PERF
#include "core_clock.c"
#endif
#include "core_event.c"
#include "core_fork.c"
#include "core_resched.c"
#include "core_switch.c"
#include "core_timer.c"
