/* SPDX-License-Identifier: GPL-2.0 */
/* The file system "synthtrace", which has the module's control files. */
#ifndef _HIST_FS_H
#define _HIST_FS_H

int hist_fs_init(void);
/* No file is open by then. This also removes all that users have set up through the files. */
void hist_fs_exit(void);

#endif /* _HIST_FS_H */
