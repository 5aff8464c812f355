/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A home is the module or synthctl. It brings the events to the standalone glue, and offers
 * the control files of files.h to its users. It defines the functions below, which are called
 * under the lock of commands unless their comment says otherwise. It also defines the part of
 * core/env.h that depends on the machine:
 *
 *	hist_sync(), hist_wake_readers(), hist_pollers, hist_function_find(),
 *	hist_clock_find(), hist_instance_set_clock(), hist_snapshot_*(), hist_syscall_name(),
 *	hist_next_stamp(), hist_unwind(), hist_unwind_user() and hist_task_*().
 *
 * For each occurrence of an event it calls hist_site_run() of listener.h.
 */
#ifndef _HIST_HOME_H
#define _HIST_HOME_H

#include "files.h"
#include "site.h"

/* Takes hold of the instance that has @instance->name. Returns 0, -ENOENT or another errno. */
int hist_home_open_instance(struct hist_instance *instance);
void hist_home_close_instance(struct hist_instance *instance);

/*
 * Takes hold of the event that @site names, and fills in the members from @id to @unheard.
 * Returns 0, -ENOENT or another errno. When a site is closed it has no listener, and no event
 * runs on it any more. The home is not asked about our own synthetic events.
 */
int hist_home_open_site(struct hist_site *site);
void hist_home_close_site(struct hist_site *site);

/*
 * Tells that the listeners of @site have changed, so that the home starts to deliver the
 * event, changes its way of doing so, or stops if there are none. After a listener was added,
 * which is still paused, the home may refuse it through @error. After a removal @error is
 * NULL and the home cannot fail. The caller then waits with hist_sync().
 */
int hist_home_listen(struct hist_site *site, struct hist_error *error);

/*
 * These serve the file enable of a synthetic event. hist_home_record() gets each occurrence
 * that passes the file filter, in any context and with preemption off. The recording is
 * stopped only after the last such call has returned.
 */
int hist_home_start_recording(struct hist_site *site);
void hist_home_stop_recording(struct hist_site *site);
void hist_home_record(struct hist_site *site, const struct hist_event *event);

/*
 * The home's own files at the top of each instance, such as hist_target. The last has no
 * name. A file that stores something for an instance counts in the instance's holds meanwhile,
 * and drops it when it is truncated.
 */
extern const struct hist_file hist_home_files[];
/* Likewise, its own files in the folder of each event. */
extern const struct hist_file hist_home_event_files[];

#endif /* _HIST_HOME_H */
