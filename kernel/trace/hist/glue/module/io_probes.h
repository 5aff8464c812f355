/* SPDX-License-Identifier: GPL-2.0 */
/* Follows block I/O for as long as io_issue or io_done has a listener. */
#ifndef _HIST_IO_PROBES_H
#define _HIST_IO_PROBES_H

struct hist_error;

/* Both need the lock of commands. The first returns 0 or a negative errno. */
int hist_io_probes_get(struct hist_error *error);
void hist_io_probes_put(void);

#endif /* _HIST_IO_PROBES_H */
